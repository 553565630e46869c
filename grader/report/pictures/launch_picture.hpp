// A picture of how a launch covers its data.
#pragma once

#include <optional>
#include <string>

#include "report/terminal/style.hpp"
#include "teaching/launch_steps.hpp"

namespace workbook {

/// The plan must be legal. A picked element or thread is pointed out.
std::string draw_launch(const LaunchPlan& plan, const std::optional<Pick>& pick,
                        const Style& style);

}  // namespace workbook
