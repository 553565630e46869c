// Makes a ready autograder for a course platform.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "classroom/bundles/folder_update.hpp"
#include "classroom/platforms/platform.hpp"
#include "course/course.hpp"

namespace workbook::classroom {

struct PackageRequest {
  std::vector<CellRef> cells;
  std::optional<std::string> assignment;
  Seed seed;
  bool with_build = true;
  bool sandboxed = true;
  bool holds_hidden = false;  ///< Hidden cases' results show only after the deadline.
  std::string image;          ///< The container image, on a platform that is told one.
  /// A name that ends in .zip, or a folder, which for Gradescope also gets autograder.zip.
  std::filesystem::path out;
};

/// Throws Error for a secret seed that students could read, or a package too large to be taken.
BundleChanges write_package(const Course& course, const Platform& platform,
                            const PackageRequest& request);

}  // namespace workbook::classroom
