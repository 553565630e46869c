// torch/extension.h brings thousands of operators, and all of torch::nn, of which a source names a
// few at most. Leaving the rest out halves its compile.
#pragma once

#include <filesystem>
#include <optional>

#include "extension/preprocessed.hpp"

namespace workbook::extension {

/// Writes in `folder` headers that include less than PyTorch's of those names, and returns the unit
/// that reads them first. Nothing if the source is seen to need more.
std::optional<Unit> with_lean_headers(const Toolkit& toolkit, Unit unit, const Passes& whole,
                                      const std::filesystem::path& folder);

}  // namespace workbook::extension
