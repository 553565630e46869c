// A CUDA source's device code alone, without its host code and PyTorch's heavy headers.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "extension/preprocessed.hpp"

namespace workbook::extension {

/// A source that keeps the user's line numbers, and should give the kernels of `whole_ptx`: see
/// `has_same_code`. `device` is the device pass, with its directives.
std::string slice_of(const Preprocessed& device, const std::vector<ObjectRecord::File>& files,
                     std::string_view whole_ptx);

}  // namespace workbook::extension
