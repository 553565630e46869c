// Reads a program's device code and sources back from the records of its objects.
#pragma once

#include <filesystem>

#include "toolchain/compiler.hpp"
#include "toolchain/nvcc/object_record.hpp"

namespace workbook {

/// With relocatable device code linked; what is wrong with that is a finding.
Compiled program_of(const Toolkit& toolkit, const std::vector<ObjectRecord>& records);

/// Those of `program` and of the shared libraries that it needs. Sets `preloads_runtime`.
/// Throws Error if it cannot run on the simulator.
std::vector<ObjectRecord> records_of_program(const std::filesystem::path& program,
                                             bool& preloads_runtime);

/// The same units as -G compiles them. None if a source has changed, or no longer compiles.
std::vector<ObjectRecord> unoptimised_records(const Toolkit& toolkit,
                                              std::vector<ObjectRecord> records);

}  // namespace workbook
