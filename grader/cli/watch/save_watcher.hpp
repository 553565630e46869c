// Notices saves by polling, which works on WSL, on network drives, and when editors save by rename.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <vector>

namespace workbook::cli {

class SaveWatcher {
 public:
  /// Watches the sources and headers in `folder`.
  explicit SaveWatcher(std::filesystem::path folder);

  /// The files that were saved, and have then stayed the same since the call before this one.
  std::vector<std::filesystem::path> poll();

 private:
  using Stamps = std::map<std::filesystem::path, std::array<std::int64_t, 4>>;
  Stamps look() const;

  std::filesystem::path folder_;
  Stamps last_seen_, reported_;
};

}  // namespace workbook::cli
