#include "cli/watch/save_watcher.hpp"

#include <sys/stat.h>

namespace workbook::cli {
namespace {

bool is_watched_source(const std::filesystem::path& path) {
  const std::string extension = path.extension();
  const bool is_editors_copy = extension.ends_with('~') || extension.ends_with('#');
  return !path.filename().string().starts_with('.') && !is_editors_copy &&
         (extension.starts_with(".c") || extension.starts_with(".h") ||
          extension.starts_with(".in"));
}

std::int64_t nanoseconds_of(const timespec& time) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 +
                                   time.tv_nsec);
}

}  // namespace

SaveWatcher::SaveWatcher(std::filesystem::path folder)
    : folder_(std::move(folder)), last_seen_(look()), reported_(last_seen_) {}

SaveWatcher::Stamps SaveWatcher::look() const {
  Stamps stamps;
  std::error_code problem;
  for (std::filesystem::recursive_directory_iterator entry(folder_, problem), end;
       !problem && entry != end; entry.increment(problem)) {
    struct stat status {};
    if (!is_watched_source(entry->path()) || ::stat(entry->path().c_str(), &status) != 0) continue;
    stamps[entry->path()] = {nanoseconds_of(status.st_mtim), nanoseconds_of(status.st_ctim),
                             status.st_size, static_cast<std::int64_t>(status.st_ino)};
  }
  return stamps;
}

std::vector<std::filesystem::path> SaveWatcher::poll() {
  Stamps now = look();
  std::vector<std::filesystem::path> saved;
  for (const auto& [path, stamp] : now) {
    if (stamp != last_seen_[path] || stamp == reported_[path]) continue;
    reported_[path] = stamp;
    saved.push_back(path);
  }
  last_seen_ = std::move(now);
  return saved;
}

}  // namespace workbook::cli
