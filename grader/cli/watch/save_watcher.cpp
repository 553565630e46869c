#include "cli/watch/save_watcher.hpp"

#include <sys/stat.h>

namespace workbook::cli {
namespace {

using Stamp = std::array<std::int64_t, 4>;

bool is_editors_own(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name.ends_with('~') || name.ends_with('#');
}

std::int64_t nanoseconds_of(const timespec& time) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 +
                                   time.tv_nsec);
}

/// Zeros for what is no file.
Stamp stamp_of(const std::filesystem::path& file) {
  struct stat status {};
  if (::stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return {nanoseconds_of(status.st_mtim), nanoseconds_of(status.st_ctim), status.st_size,
          static_cast<std::int64_t>(status.st_ino)};
}

}  // namespace

void SaveWatcher::watch(std::vector<std::filesystem::path> paths) {
  const bool is_first = paths_.empty();
  paths_ = std::move(paths);
  if (is_first) reported_ = last_seen_ = look();
}

SaveWatcher::Stamps SaveWatcher::look() const {
  Stamps stamps;
  for (const std::filesystem::path& path : paths_) {
    stamps[path] = stamp_of(path);
    std::error_code problem;
    for (std::filesystem::recursive_directory_iterator entry(path, problem), end;
         !problem && entry != end; entry.increment(problem)) {
      if (!is_editors_own(entry->path())) stamps[entry->path()] = stamp_of(entry->path());
    }
  }
  return stamps;
}

std::vector<std::filesystem::path> SaveWatcher::poll() {
  Stamps now = look();
  for (const auto& [path, stamp] : reported_) {
    if (stamp != Stamp{}) now.try_emplace(path);
  }
  std::vector<std::filesystem::path> saved;
  for (const auto& [path, stamp] : now) {
    if (stamp != last_seen_[path] || stamp == reported_[path]) continue;
    reported_[path] = stamp;
    saved.emplace_back(path);
  }
  last_seen_ = std::move(now);
  return saved;
}

void SaveWatcher::overlook(const std::filesystem::path& file) { reported_[file] = stamp_of(file); }

}  // namespace workbook::cli
