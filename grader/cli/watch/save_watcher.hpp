// Notices saves by polling, which works on WSL, on network drives, and when editors save by rename.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace workbook::cli {

class SaveWatcher {
 public:
  /// From now on it watches these files, and all in these folders. They need not exist.
  void watch(std::vector<std::filesystem::path> paths);

  /// The files that were saved or removed, and have then stayed so since the call before this one.
  std::vector<std::filesystem::path> poll();

  /// The file was written by us, so that is no save.
  void overlook(const std::filesystem::path& file);

 private:
  using Stamps = std::map<std::string, std::array<std::int64_t, 4>>;
  Stamps look() const;

  std::vector<std::filesystem::path> paths_;
  Stamps last_seen_, reported_;
};

}  // namespace workbook::cli
