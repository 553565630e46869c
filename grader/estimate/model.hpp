// From a sample of a launch's blocks to its time on a card: see docs/profile.md.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "device/card.hpp"
#include "device/launch.hpp"
#include "estimate/trace.hpp"

namespace workbook::estimate {

struct SampledLaunch {
  const MachineCode& code;
  const Sample& sample;  ///< It has a block.
  const LaunchRecord& record;
  std::optional<std::uint64_t> all_steps;  ///< If every block ran, their warp instructions.
  std::function<SourceLine(const ptx::Instruction&)> line_of;
};

Estimate estimate_launch(const Card& card, const SampledLaunch& launch);

}  // namespace workbook::estimate
