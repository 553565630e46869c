// The files that a whole program is given, and those that are expected of it.
#pragma once

#include <vector>

#include "grading/result.hpp"
#include "grading/workload.hpp"

namespace workbook {

/// Those that the spec names.
void read_program_files(Workload& workload);
/// Those that the reference made, with what it printed. The spec's files take their place.
/// Throws Error if the case then checks nothing.
void add_program_files(Workload& workload, FileSet given, FileSet expected);

/// Sets the arguments and the inputs.
void invoke_program(const Workload& workload, HostRequest& request);

/// One for each expected file that `written` lacks or has wrong. `maps` gains a wrong picture's.
std::vector<Finding> file_findings(const Workload& workload, const FileSet& written,
                                   std::vector<OutputMap>* maps = nullptr);

}  // namespace workbook
