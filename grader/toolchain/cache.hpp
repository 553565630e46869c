// The compile cache: files named by the hash of all that went into them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace workbook {

/// A few files, told apart by `part`. Each appears whole or not at all, and any two writers of one
/// write equivalent things, so concurrent graders and kills need no lock. Each ends with a hash of
/// its name and content, which a program or a library can carry and still be loaded.
class CacheEntry {
 public:
  explicit CacheEntry(const std::vector<std::string>& ingredients);

  std::filesystem::path path(std::string_view part) const;
  /// Nothing if it is missing or damaged. It counts as a use, which keeps the file from eviction.
  std::optional<std::string> read(std::string_view part) const;
  /// Whether the part is whole, and can be run or loaded from its `path`.
  bool has_program(std::string_view part) const;
  /// Throws Error, with the remedy.
  void write(std::string_view part, std::string_view content, int mode = 0644) const;

 private:
  std::string seal(std::string_view part, std::string_view content) const;

  std::filesystem::path folder_;
  std::string key_;
};

/// Removes the longest unused files until `most_bytes` are left. It spares those used in the last
/// hour, which a grader may be about to run.
void trim_cache(const std::filesystem::path& folder, std::uint64_t most_bytes);

}  // namespace workbook
