// Changes to files that are all undone unless they are committed.
#pragma once

#include <csignal>
#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

namespace workbook::classroom {

/// While it lives, Ctrl-C and its like wait. Each change makes the folders that it needs, and
/// throws Error.
class Transaction {
 public:
  Transaction();
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  /// `path` is a regular file, or is absent.
  void write(const std::filesystem::path& path, std::string_view content, int mode = 0644);
  void erase(const std::filesystem::path& path);
  /// `from` may be a link or a folder too. `to` is absent.
  void move(const std::filesystem::path& from, const std::filesystem::path& to);
  void commit() { undoings_.clear(); }

 private:
  void make_folder(const std::filesystem::path& folder);
  std::function<void()> restorer_of(const std::filesystem::path& path) const;

  std::vector<std::function<void()>> undoings_;
  sigset_t signals_before_{};
};

}  // namespace workbook::classroom
