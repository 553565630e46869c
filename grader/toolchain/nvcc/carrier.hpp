// The small C file that is joined to each object: see assets/carrier.c.in.
#pragma once

#include <filesystem>
#include <string>

#include "toolchain/build_directory.hpp"
#include "toolchain/nvcc/object_record.hpp"

namespace workbook {

/// Writes it in `directory`, and returns its path. `module_id` is empty unless the record's device
/// code is relocatable.
std::filesystem::path write_carrier(const BuildDirectory& directory, const ObjectRecord& record,
                                    const std::string& module_id);

}  // namespace workbook
