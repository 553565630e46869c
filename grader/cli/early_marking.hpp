// Works out how a folder was marked that keeps no memory of it, as the first graders' do not.
#pragma once

#include <optional>

#include "classroom/marking/memory.hpp"
#include "classroom/marking/results_folder.hpp"
#include "cli/command.hpp"

namespace workbook::cli {

/// From its scheme and its records, and the course that `typed` leads to. Nothing for a new folder.
std::optional<classroom::Memory> early_memory(const classroom::ResultsFolder& folder,
                                              const Arguments& typed);

}  // namespace workbook::cli
