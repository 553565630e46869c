#include "classroom/bundles/transaction.hpp"

#include <fmt/core.h>

#include "storage/error.hpp"
#include "storage/files.hpp"

namespace workbook::classroom {
namespace {

namespace fs = std::filesystem;

void insist_on(const char* action, const fs::path& path, const std::error_code& problem) {
  if (problem)
    throw Error(fmt::format("cannot {} {}: {}", action, path.string(), problem.message()));
}

}  // namespace

Transaction::Transaction() {
  sigset_t held;
  sigemptyset(&held);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ}) sigaddset(&held, signal);
  ::pthread_sigmask(SIG_BLOCK, &held, &signals_before_);
}

Transaction::~Transaction() {
  for (; !undoings_.empty(); undoings_.pop_back()) {
    try {
      undoings_.back()();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "grader: a change could not be undone: %s\n", error.what());
    }
  }
  ::pthread_sigmask(SIG_SETMASK, &signals_before_, nullptr);
}

void Transaction::make_folder(const fs::path& folder) {
  std::error_code problem;
  if (folder.empty() || is_directory(folder, problem)) return;
  make_folder(folder.parent_path());
  if (create_directory(folder, problem)) undoings_.emplace_back([folder] { remove(folder); });
  insist_on("make the folder", folder, problem);
}

std::function<void()> Transaction::restorer_of(const fs::path& path) const {
  if (!exists(path)) return [path] { remove(path); };
  return [path, content = read_file(path), mode = static_cast<int>(status(path).permissions())] {
    write_file(path, content, mode);
  };
}

void Transaction::write(const fs::path& path, std::string_view content, int mode) {
  make_folder(path.parent_path());
  std::function<void()> restore = restorer_of(path);
  write_file(path, content, mode);
  undoings_.push_back(std::move(restore));
}

void Transaction::erase(const fs::path& path) {
  std::function<void()> restore = restorer_of(path);
  std::error_code problem;
  remove(path, problem);
  insist_on("remove", path, problem);
  undoings_.push_back(std::move(restore));
}

void Transaction::move(const fs::path& from, const fs::path& to) {
  make_folder(to.parent_path());
  std::error_code problem;
  rename(from, to, problem);
  insist_on("move", from, problem);
  undoings_.emplace_back([from, to] {
    create_directories(from.parent_path());
    rename(to, from);
  });
}

}  // namespace workbook::classroom
