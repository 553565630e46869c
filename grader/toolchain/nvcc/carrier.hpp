// The small C file that is joined to each object: see assets/carrier.c.in.
#pragma once

#include <filesystem>
#include <string>

#include "toolchain/build_directory.hpp"
#include "toolchain/nvcc/object_record.hpp"

namespace workbook {

/// Writes it in `directory`, under `name`, and returns its path.
std::filesystem::path write_carrier(const BuildDirectory& directory, const ObjectRecord& record,
                                    const std::string& name = "carrier");

}  // namespace workbook
