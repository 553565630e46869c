// Writes a bundle's files over an earlier copy, and loses nothing that the user did there.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace workbook::classroom {

struct BundleFile {
  enum class Owner {
    grader,
    grader_unlisted,  ///< Earlier releases wrote it, and left it out of the ledger.
    reader,           ///< Once it is written.
  };

  std::string content;
  int mode = 0644;
  Owner owner = Owner::grader;
  /// Of a reader's file: it is written again if the bundle replaces this one.
  std::string follows;
};

struct BundleChanges {
  std::vector<std::string> added, replaced, removed;
  std::vector<std::string> kept;  ///< Edited, and left so, since the bundle has nothing newer.
  /// Of the replaced and removed, those that may have been edited. They are now in `backup`.
  std::vector<std::string> set_aside;
  std::filesystem::path backup;
};

/// `ledger` names a file in `folder`. Throws Error, having changed nothing, when it fails, and
/// rather than replace a file that it never wrote or change one outside the folder.
BundleChanges update_folder(const std::filesystem::path& folder, const std::string& ledger,
                            const std::map<std::string, BundleFile>& files);

}  // namespace workbook::classroom
