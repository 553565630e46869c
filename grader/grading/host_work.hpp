// The rule `computed_by: kernels`: the results must come from the inputs through kernels.
//
// A case that has passed is run once more, with tokens (see InputTokens) in place of its inputs.
// The tokens turn into the real values for the length of each launch, wherever they have been
// copied to by then. If kernels do the computing, the results are right again. If the host does,
// they are not, whatever else it launches. What kernels produce is real, so the host may use it.
#pragma once

#include <optional>

#include "grading/harness.hpp"

namespace workbook {

/// `first` is the run that passed. The second one gets allocations of its own on `device`.
std::optional<Finding> check_computed_by_kernels(Device& device, const Workload& workload,
                                                 const Compiled& program, HarnessOptions options,
                                                 Harness& first);

}  // namespace workbook
