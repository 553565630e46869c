// Gives the findings of a whole program their threads' variables, while it runs. Its host code runs
// only once.
#pragma once

#include "debug/replaying_device.hpp"
#include "grading/program.hpp"

namespace workbook::debug {

/// For `check_program`. `replays` outlives the run.
DeviceWrapper program_explainer(Replays& replays);

}  // namespace workbook::debug
