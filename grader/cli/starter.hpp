// A fresh clone first builds a starter: a grader that is linked without the components that
// exercises do not need. See WORKBOOK_STARTER in grader/CMakeLists.txt.
#pragma once

#include <string>
#include <vector>

namespace workbook::cli {

/// Whether a starter has all that these words ask for.
bool starter_can_run(const std::vector<std::string>& typed);

/// Builds the whole grader, which takes this process over with the same arguments.
[[noreturn]] void become_whole_grader(char** argv);

}  // namespace workbook::cli
