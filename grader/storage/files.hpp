// Reading and writing whole files, so that a kill half-way loses nothing.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace workbook {

/// Throws Error unless `path` is a readable regular file of at most `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit = std::size_t{1} << 30);

/// Replaces `path` in one step, making its folder first. Throws Error.
void write_file(const std::filesystem::path& path, std::string_view content, int mode = 0644);

/// `write_file`, unless `path` holds `content` already. Returns whether it wrote.
bool update_file(const std::filesystem::path& path, std::string_view content, int mode = 0644);

/// Whether so little room is left for `folder` that a failure there may be the disk's.
bool is_disk_full(const std::filesystem::path& folder);

/// How to name `path` to the user: from the current folder if it lies there, else in full.
std::string shown_path(const std::filesystem::path& path);

/// A new private folder, removed with all that it holds.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace workbook
