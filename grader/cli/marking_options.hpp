// The options that the commands for marking share, each with its reader.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "classroom/gradebook/gradebook.hpp"
#include "classroom/marking/examiner.hpp"
#include "cli/command.hpp"

namespace workbook::cli {

Option cells_option();
Option seed_file_option();
Option no_sandbox_option();
Option hold_hidden_option();
/// Those that are for a whole class, and so for `merge` rather than a shard.
std::vector<Option> gradebook_options();

classroom::GradebookRequest chosen_gradebook(const Arguments& arguments);

/// Throws Error when it is given but empty, as an unset shell variable is.
std::optional<std::filesystem::path> chosen_path(const Arguments& arguments,
                                                 const std::string& name);

/// By --cells and --assignment.
std::vector<CellRef> chosen_cells(const Course& course, const Arguments& arguments);

/// By --seed or --seed-file.
classroom::Seed chosen_marking_seed(const Arguments& arguments);

/// The course, its cells, the seed and nvcc. It is not yet sandboxed.
classroom::MarkingSettings marking_settings(const Arguments& arguments);

/// Returns false under --no-sandbox. Otherwise it puts the course, the seed's file and `secrets`
/// out of a submission's reach, and throws Error if this machine has no sandbox.
bool insist_on_sandbox(const Arguments& arguments, const Course& course,
                       std::vector<std::filesystem::path> secrets);

}  // namespace workbook::cli
