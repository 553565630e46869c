// The limits that a whole program runs under, and the simulator that it gets.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "cli/command.hpp"
#include "runtime/server/host_run.hpp"
#include "sim/machine/settings.hpp"

namespace workbook::cli {

struct RunLimits {
  HostRequest request;
  sim::Settings simulator;
  std::optional<std::chrono::seconds> whole_run;
};

/// What holds unless an option says otherwise.
RunLimits usual_run_limits();

std::vector<Option> run_limit_options();
RunLimits chosen_run_limits(const Arguments& arguments);

}  // namespace workbook::cli
