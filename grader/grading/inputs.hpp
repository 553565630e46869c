// A case's inputs, drawn from its seed: the same bytes on every machine.
#pragma once

#include "course/case_plan.hpp"
#include "device/launch.hpp"

namespace workbook {

/// The bytes of a parameter before the entry runs; none for an array that starts unwritten.
Bytes make_input(const Parameter& parameter, const ArrayShape& shape, const CasePlan& plan);

}  // namespace workbook
