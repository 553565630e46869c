// Whether a slice's PTX can stand for that of the whole source.
#pragma once

#include <string_view>

namespace workbook::extension {

/// The same kernels, with the same parameters, and the same variables for host code to name.
bool has_same_interface(std::string_view slice, std::string_view whole);

/// That, and the same instructions in each function.
bool has_same_code(std::string_view slice, std::string_view whole);

}  // namespace workbook::extension
