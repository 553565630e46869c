// How a warp enters and leaves functions, and its stack.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "sim/execution/warp.hpp"

namespace workbook::sim {
namespace {

constexpr std::uint32_t kMaxCallDepth = 1024;

bool same_sizes(const std::vector<ParameterSpan>& a, const std::vector<ParameterSpan>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](ParameterSpan x, ParameterSpan y) { return x.bytes == y.bytes; });
}

void pass_parameters(const Frame& from, const std::vector<ParameterSpan>& from_spans,
                     const Frame& to, const std::vector<ParameterSpan>& to_spans, LaneMask lanes) {
  for (std::size_t i = 0; i < to_spans.size(); ++i) {
    Region &source = from.parameters(), &target = to.parameters();
    for (const std::uint32_t lane : EachLane{lanes}) {
      const std::uint64_t from_offset = lane * source.array.bytes + from_spans[i].offset;
      const std::uint64_t to_offset = lane * target.array.bytes + to_spans[i].offset;
      std::memcpy(target.data + to_offset, source.data + from_offset, to_spans[i].bytes);
      target.defined.copy(to_offset, source.defined, from_offset, to_spans[i].bytes);
    }
  }
}

}  // namespace

void Warp::enter(const Instruction& instruction, Split& split, std::uint64_t function) {
  const Program& program = launch().program;
  const auto& call = instruction.as<CallForm>();
  const Function* callee = function < program.functions.size() && function != program.kernel
                               ? &program.functions[function]
                               : nullptr;
  if (callee == nullptr || callee->code.empty() ||
      !same_sizes(call.arguments, callee->parameters) ||
      (!call.results.empty() && !same_sizes(call.results, callee->results))) {
    stop(LaunchStatus::illegal_address, instruction,
         {FindingKind::invalid_pointer,
          "a call through a pointer that points to no device function of this type",
          "The address of a device function, and an object with virtual functions, must be made "
          "in device code."});
  }
  if (split.frame->depth >= kMaxCallDepth) {
    stop(LaunchStatus::illegal_address, instruction,
         {FindingKind::crash,
          fmt::format("calls are nested more than {} deep, the limit", kMaxCallDepth),
          "Does the recursion always reach its last case?"});
  }
  auto frame = std::make_shared<Frame>(state_.launch, *callee, split.frame, split.next);
  frame->start(split.lanes);
  pass_parameters(*split.frame, call.arguments, *frame, callee->parameters, split.lanes);
  split.frame = std::move(frame);
  split.next = 0;
}

bool Warp::call(const Instruction& instruction, const PerLane<std::uint64_t>& functions) {
  Split& running = state_.running;
  check_budget(instruction);
  plan_reconvergence(running.next);
  while (true) {
    const LaneMask same =
        lanes_matching(running.lanes, [&](std::uint32_t lane) { return functions[lane]; });
    const bool last = same == running.lanes;
    enter(instruction, last ? running : split_off(same, running.next), functions[first_lane(same)]);
    if (last) return false;
  }
}

bool Warp::return_from_call() {
  Split& split = state_.running;
  const std::shared_ptr<Frame> callee = std::exchange(split.frame, split.frame->caller);
  pass_parameters(*callee, callee->function.results, *split.frame,
                  callee->call_instruction().as<CallForm>().results, split.lanes);
  while (split.reconvergence && split.reconvergence->frame == callee.get()) {
    split.reconvergence->lanes &= ~split.lanes;
    split.reconvergence = std::shared_ptr(split.reconvergence->outer);
  }
  split.next = callee->return_to;
  return false;
}

std::uint64_t Warp::grow_stack(const Instruction& instruction, std::uint64_t bytes) {
  constexpr std::size_t kMaxLocalArrays = 128;
  Frame& frame = state_.frame();
  if (bytes > kMaxLocalBytes ||
      frame.locals.size() > frame.function.locals.size() + kMaxLocalArrays) {
    stop(LaunchStatus::illegal_address, instruction,
         {FindingKind::crash, "alloca overflows the thread's stack"});
  }
  if (frame.locals.empty()) frame.add_local({"parameter", MemorySpace::local});
  return frame.add_local({"alloca's block", MemorySpace::local, 0, bytes});
}

void Warp::shrink_stack(std::size_t arrays) {
  // Lanes that are elsewhere may still use their blocks.
  if (state_.running.lanes != state_.live) return;
  state_.frame().drop_locals_after(std::max(arrays, frame().function.locals.size()));
}

}  // namespace workbook::sim
