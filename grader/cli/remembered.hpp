// Joins what is typed with what a marking's folder remembers, and says which is which.
#pragma once

#include <filesystem>

#include "classroom/marking/memory.hpp"
#include "classroom/marking/results_folder.hpp"
#include "cli/command.hpp"

namespace workbook::cli {

struct Recalled {
  /// The options that a folder remembers, and the seed's if typed, as this run has them.
  Arguments arguments;
  classroom::Memory memory;  ///< With those options.
  bool keeps_seed = false;   ///< The seed is `memory`'s.
};

Option forget_option();

/// From --like, or else --out. Both throw Error when a remembered file is gone.
Recalled recall_for_mark(const Arguments& typed);
/// Only the gradebook's options: the rest are the shards'.
Recalled recall_for_merge(const Arguments& typed, const std::filesystem::path& out);

/// The one that is typed, else the one that `folder` was marked with, else the one that we are in.
Course marked_course(const Arguments& typed, const classroom::ResultsFolder& folder);

}  // namespace workbook::cli
