// A set of files for others: put together in memory, then written over an earlier copy.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "classroom/bundles/folder_update.hpp"
#include "classroom/submissions/archive.hpp"

namespace workbook::classroom {

class Bundle {
 public:
  void add(const std::filesystem::path& path, std::string content, int mode = 0644);
  /// As `add`, for a file that earlier releases wrote and did not list in the ledger.
  void claim(const std::filesystem::path& path, std::string content, int mode);
  /// A file that is its reader's once written, such as an exercise. It is never removed, and is
  /// replaced only when the file that it `follows` is.
  void give(const std::filesystem::path& path, std::string content, std::string follows = "");
  /// Adds the file `from`, or all in the folder but junk; nothing if it does not exist.
  void copy(const std::filesystem::path& path, const std::filesystem::path& from);
  void nest(const std::filesystem::path& folder, const Bundle& inner);

  /// The files in classroom/assets/`folder`. One that ends in ".in" is filled in, and loses that.
  /// A name that starts "dot-" starts with a dot instead, and a file that starts "#!" can be run.
  void add_templates(const std::string& folder, const std::map<std::string, std::string>& values);

  std::string zipped() const;

  /// See `update_folder`.
  BundleChanges write_to(const std::filesystem::path& folder, const std::string& ledger) const;

 private:
  std::map<std::string, BundleFile> files_;
};

}  // namespace workbook::classroom
