// A set of files for others: put together in memory, then written over an earlier copy.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "classroom/submissions/archive.hpp"

namespace workbook::classroom {

struct BundleChanges {
  std::vector<std::string> added, replaced, removed;
};

class Bundle {
 public:
  void add(const std::filesystem::path& path, std::string content, int mode = 0644);
  /// A file that is its reader's once written, such as an exercise: never replaced or removed.
  void give(const std::filesystem::path& path, std::string content);
  /// Adds the file `from`, or all in the folder but junk; nothing if it does not exist.
  void copy(const std::filesystem::path& path, const std::filesystem::path& from);
  void nest(const std::filesystem::path& folder, const Bundle& inner);

  /// The files in classroom/assets/`folder`. One that ends in ".in" is filled in, and loses that.
  /// A name that starts "dot-" starts with a dot instead, and a file that starts "#!" can be run.
  void add_templates(const std::string& folder, const std::map<std::string, std::string>& values);

  std::string zipped() const;

  /// The file `ledger` in `folder` lists what was written, so that the next copy removes what is
  /// no longer part of it. Throws Error, having changed nothing, rather than replace another file.
  BundleChanges write_to(const std::filesystem::path& folder, const std::string& ledger) const;

 private:
  struct File {
    std::string content;
    int mode = 0644;
    bool given = false;
  };

  std::map<std::string, File> files_;
};

/// The paths that a ledger lists; none if it does not exist.
std::vector<std::string> read_ledger(const std::filesystem::path& file);

}  // namespace workbook::classroom
