// The working behind a launch's figures, step by step.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "teaching/launch_plan.hpp"

namespace workbook {

struct WorkingStep {
  std::string label, working;
};

/// The element or the thread that was asked about, and the other of the two.
struct Pick {
  enum class From { flat_index, position, thread };
  From from = From::position;
  Triple position{};
  Thread thread;
};

/// A flat index, or one coordinate for each dimension. Throws Error if no thread reaches it.
Pick pick_element(const LaunchPlan& plan, const std::vector<std::uint64_t>& index);
/// Throws Error if the launch has no such thread.
Pick pick_thread(const LaunchPlan& plan, const std::vector<std::uint64_t>& block_idx,
                 const std::vector<std::uint64_t>& thread_idx);

/// "3" or "(3, 1)", and "256" or "16×16".
std::string position_words(const Triple& position, std::size_t dimensions);
std::string shape_words(const Triple& shape, std::size_t dimensions);

/// Blocks, threads, idle threads and wasted lanes.
std::vector<WorkingStep> covering_steps(const LaunchPlan& plan);
/// From the element to its thread or back, and the thread's grid-stride walk.
std::vector<WorkingStep> picking_steps(const LaunchPlan& plan, const Pick& pick);

}  // namespace workbook
