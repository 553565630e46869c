#include "teaching/launch_steps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "device/geometry.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

using Steps = std::vector<WorkingStep>;

std::string sides_joined(const Triple& sides, std::size_t dimensions, std::string_view separator) {
  std::vector<std::string> words;
  for (std::size_t axis = 0; axis < dimensions; ++axis)
    words.push_back(std::to_string(sides[axis]));
  return join(words, separator);
}

std::string axis_label(const LaunchPlan& plan, std::size_t axis, const std::string& label) {
  return plan.dimensions == 1 ? label : fmt::format("{} in {}", label, "xyz"[axis]);
}

Triple coordinates(const LaunchPlan& plan, const std::vector<std::uint64_t>& typed,
                   const char* option) {
  if (typed.size() > plan.dimensions || (typed.size() < plan.dimensions && !typed.empty())) {
    throw Error(fmt::format("this launch has {0} {1}, so {2} needs {0} {3}", plan.dimensions,
                            plan.dimensions == 1 ? "dimension" : "dimensions", option,
                            plan.dimensions == 1 ? "number" : "numbers"));
  }
  Triple position{};
  std::copy(typed.begin(), typed.end(), position.begin());
  return position;
}

void add_block_steps(const LaunchPlan& plan, Steps& steps) {
  for (std::size_t axis = 0; axis < plan.dimensions && !plan.grid_given; ++axis) {
    const std::uint64_t data = plan.data[axis];
    const std::uint64_t block = plan.block[axis];
    steps.push_back({axis_label(plan, axis, "Blocks"),
                     data % block == 0
                         ? fmt::format("{} / {} = {} exactly", data, block, plan.grid[axis])
                         : fmt::format("{} / {} = {} with {} left over, so round up to {}", data,
                                       block, data / block, data % block, plan.grid[axis])});
  }
  if (plan.dimensions > 1) {
    steps.push_back(
        {"Blocks",
         fmt::format("{} = {}", sides_joined(plan.grid, plan.dimensions, " × "), plan.blocks())});
  } else if (plan.grid_given) {
    steps.push_back({"Blocks", fmt::format("{}, as given", plan.blocks())});
  }
}

std::string idle_working(const LaunchPlan& plan) {
  const std::uint64_t idle = plan.idle_threads();
  if (idle == 0) return "0: every thread has work";
  const std::string difference =
      fmt::format("{} - {} = {}", plan.threads(), plan.threads() - idle, idle);
  if (plan.dimensions > 1) return difference + ", so the kernel needs a guard";
  const std::string indices =
      idle == 1 ? fmt::format("index {}", plan.data[0])
                : fmt::format("indices {} to {}", plan.data[0], plan.threads() - 1);
  return fmt::format("{} ({}),\nso guard with if (i < n)", difference, indices);
}

std::string lanes_working(const LaunchPlan& plan) {
  const std::uint64_t warps = plan.block_warps();
  const char* noun = warps == 1 ? "warp" : "warps";
  if (plan.block_wasted_lanes() == 0) {
    return fmt::format("0: a block is exactly {} {} of {} lanes", warps, noun, kWarpSize);
  }
  return fmt::format(
      "a block takes {0} {1} of {2} lanes: {3} - {4} = {5} a block,\nand {6} × {5} = {7} in all",
      warps, noun, kWarpSize, warps * kWarpSize, plan.block_threads(), plan.block_wasted_lanes(),
      plan.blocks(), plan.wasted_lanes());
}

void add_unflattening_step(const LaunchPlan& plan, const Pick& pick, Steps& steps) {
  const std::uint64_t flat = plan.flat_index(pick.position);
  const auto [x, y, z] = pick.position;
  steps.push_back({"x", fmt::format("{} % {} = {}", flat, plan.data[0], x)});
  if (plan.dimensions == 2) {
    steps.push_back({"y", fmt::format("{} / {} = {}", flat, plan.data[0], y)});
    return;
  }
  steps.push_back({"y", fmt::format("{} / {} % {} = {}", flat, plan.data[0], plan.data[1], y)});
  steps.push_back({"z", fmt::format("{} / ({} × {}) = {}", flat, plan.data[0], plan.data[1], z)});
}

void add_flattening_step(const LaunchPlan& plan, const Pick& pick, Steps& steps) {
  const auto [x, y, z] = pick.position;
  const std::string rows =
      plan.dimensions == 2 ? std::to_string(y) : fmt::format("({} × {} + {})", z, plan.data[1], y);
  const char* formula = plan.dimensions == 2 ? "y × width + x" : "(z × height + y) × width + x";
  steps.push_back({"Flat index", fmt::format("{} = {} × {} + {} = {}", formula, rows, plan.data[0],
                                             x, plan.flat_index(pick.position))});
}

void add_division_steps(const LaunchPlan& plan, const Pick& pick, Steps& steps) {
  const Triple start = plan.first_position(pick.thread);
  for (std::size_t axis = 0; axis < plan.dimensions; ++axis) {
    const char letter = "xyz"[axis];
    if (start[axis] != pick.position[axis]) {
      steps.push_back({axis_label(plan, axis, "Start"),
                       fmt::format("{} % {} = {}, taking whole strides away", pick.position[axis],
                                   plan.stride(axis), start[axis])});
    }
    steps.push_back(
        {fmt::format("blockIdx.{}", letter),
         fmt::format("{} / {} = {}", start[axis], plan.block[axis], pick.thread.block_idx[axis])});
    steps.push_back(
        {fmt::format("threadIdx.{}", letter),
         fmt::format("{} % {} = {}", start[axis], plan.block[axis], pick.thread.thread_idx[axis])});
  }
}

void add_index_steps(const LaunchPlan& plan, const Pick& pick, Steps& steps) {
  const Triple start = plan.first_position(pick.thread);
  for (std::size_t axis = 0; axis < plan.dimensions; ++axis) {
    const std::string label = plan.dimensions == 1 ? "Index" : std::string(1, "xyz"[axis]);
    steps.push_back(
        {label, fmt::format("blockIdx.{0} × blockDim.{0} + threadIdx.{0} = {1} × {2} + {3} = {4}",
                            "xyz"[axis], pick.thread.block_idx[axis], plan.block[axis],
                            pick.thread.thread_idx[axis], start[axis])});
  }
}

std::string walk_working(const LaunchPlan& plan, const Thread& thread) {
  constexpr std::uint64_t kListed = 6;
  const std::uint64_t length = plan.walk_length(thread);
  const auto at = [&](std::uint64_t step) {
    return position_words(plan.walk_position(thread, step), plan.dimensions);
  };
  std::vector<std::string> stops;
  for (std::uint64_t step = 0; step < std::min(length - 1, kListed - 1); ++step)
    stops.push_back(at(step));
  if (length > kListed) stops.emplace_back("...");
  stops.push_back(at(length - 1));
  return fmt::format("{} ({} {})", join(stops, ", "), length, length == 1 ? "element" : "elements");
}

}  // namespace

std::string position_words(const Triple& position, std::size_t dimensions) {
  const std::string words = sides_joined(position, dimensions, ", ");
  return dimensions == 1 ? words : "(" + words + ")";
}

std::string shape_words(const Triple& shape, std::size_t dimensions) {
  return sides_joined(shape, dimensions, "×");
}

Pick pick_element(const LaunchPlan& plan, const std::vector<std::uint64_t>& index) {
  if (plan.elements() == 0 && plan.dimensions > 1)
    throw Error("there are no elements, so --index names none");
  const bool flat = index.size() == 1 && plan.dimensions > 1;
  const Triple position = flat ? plan.position_of(index[0]) : coordinates(plan, index, "--index");
  const bool idle_thread = !flat && position[0] < plan.stride(0) && position[1] < plan.stride(1) &&
                           position[2] < plan.stride(2);
  if (!plan.holds(position) && !idle_thread) {
    throw Error(
        fmt::format("--index {} lies outside the {} elements; indices start at 0",
                    flat ? std::to_string(index[0]) : position_words(position, plan.dimensions),
                    shape_words(plan.data, plan.dimensions)));
  }
  return {flat ? Pick::From::flat_index : Pick::From::position, position, plan.thread_at(position)};
}

Pick pick_thread(const LaunchPlan& plan, const std::vector<std::uint64_t>& block_idx,
                 const std::vector<std::uint64_t>& thread_idx) {
  const Thread thread{coordinates(plan, block_idx, "--block-idx"),
                      coordinates(plan, thread_idx, "--thread-idx")};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const char letter = "xyz"[axis];
    if (thread.block_idx[axis] >= plan.grid[axis]) {
      throw Error(fmt::format("blockIdx.{0} must be less than gridDim.{0}, which is {1}", letter,
                              plan.grid[axis]));
    }
    if (thread.thread_idx[axis] >= plan.block[axis]) {
      throw Error(fmt::format("threadIdx.{0} must be less than blockDim.{0}, which is {1}", letter,
                              plan.block[axis]));
    }
  }
  return {Pick::From::thread, plan.first_position(thread), thread};
}

Steps covering_steps(const LaunchPlan& plan) {
  Steps steps;
  add_block_steps(plan, steps);
  if (plan.blocks() == 0) {
    steps.push_back({"Launch", "a launch of 0 blocks is an error, so skip it: if (n > 0)"});
    return steps;
  }
  steps.push_back({"Threads", fmt::format("{} × {} = {}", plan.blocks(), plan.block_threads(),
                                          plan.threads())});
  steps.push_back({"Idle threads", idle_working(plan)});
  steps.push_back({"Wasted lanes", lanes_working(plan)});
  for (std::size_t axis = 0; axis < plan.dimensions && plan.needs_loop(); ++axis) {
    steps.push_back(
        {axis_label(plan, axis, "Stride"),
         fmt::format("gridDim.{0} × blockDim.{0} = {1} × {2} = {3}{4}", "xyz"[axis],
                     plan.grid[axis], plan.block[axis], plan.stride(axis),
                     plan.stride(axis) < plan.data[axis] ? ", so each thread must loop" : "")});
  }
  return steps;
}

Steps picking_steps(const LaunchPlan& plan, const Pick& pick) {
  Steps steps;
  if (pick.from == Pick::From::flat_index) add_unflattening_step(plan, pick, steps);
  if (pick.from == Pick::From::thread) {
    add_index_steps(plan, pick, steps);
  } else {
    add_division_steps(plan, pick, steps);
  }
  if (!plan.holds(pick.position)) {
    steps.push_back({"Idle", "that lies outside the data, so this thread must do nothing"});
    return steps;
  }
  if (plan.dimensions > 1 && pick.from != Pick::From::flat_index)
    add_flattening_step(plan, pick, steps);
  if (plan.needs_loop()) steps.push_back({"Its walk", walk_working(plan, pick.thread)});
  return steps;
}

}  // namespace workbook
