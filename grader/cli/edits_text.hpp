// Says what became of the user's edits in a folder that was brought up to date.
#pragma once

#include <string>

#include "classroom/bundles/folder_update.hpp"
#include "report/terminal/style.hpp"

namespace workbook::cli {

/// Empty if there were none.
std::string edits_text(const classroom::BundleChanges& changes, const Style& style);

}  // namespace workbook::cli
