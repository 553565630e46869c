// Calls, returns and alloca.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "sim/execution/launch_run.hpp"
#include "sim/instructions/families.hpp"

namespace workbook::sim {
namespace {

constexpr const char* kRecursionAdvice = "Does the recursion always reach its last case?";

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
      target.marks.copy(to_offset, source.marks, from_offset, to_spans[i].bytes);
    }
  }
}

void enter(Warp& warp, const Instruction& instruction, Split& split, std::uint64_t index) {
  LaunchRun& run = warp.run;
  const Call& call = split.frame->function.calls[instruction.target];
  const Function* callee = index < run.program.functions.size() && index != run.program.kernel
                               ? &run.program.functions[index]
                               : nullptr;
  if (callee == nullptr || callee->code.empty() ||
      !same_sizes(call.arguments, callee->parameters) ||
      (!call.results.empty() && !same_sizes(call.results, callee->results))) {
    run.stop(LaunchStatus::illegal_address, FindingKind::invalid_pointer, warp, instruction,
             "a call through a pointer that points to no device function of this type",
             "The address of a device function, and an object with virtual functions, must be "
             "made in device code.");
  }
  if (split.frame->depth >= kMaxCallDepth) {
    run.stop(LaunchStatus::illegal_address, FindingKind::crash, warp, instruction,
             fmt::format("calls are nested more than {} deep, the limit", kMaxCallDepth),
             kRecursionAdvice);
  }
  auto frame = std::make_shared<Frame>(run, *callee, split.frame, split.next);
  frame->start(split.lanes);
  pass_parameters(*split.frame, call.arguments, *frame, callee->parameters, split.lanes);
  split.frame = std::move(frame);
  split.next = 0;
}

bool call_directly(Warp& warp, const Instruction& instruction, LaneMask /*lanes*/) {
  warp.run.check_budget(warp, instruction);
  warp.plan_join(warp.running.next);
  enter(warp, instruction, warp.running, warp.frame().function.calls[instruction.target].function);
  return false;
}

bool call_by_pointer(Warp& warp, const Instruction& instruction, LaneMask /*lanes*/) {
  warp.run.check_budget(warp, instruction);
  warp.plan_join(warp.running.next);
  const DoubleWord* pointers = warp.registers.double_words(instruction.operand(0));
  while (true) {
    const DevicePointer pointer = pointers[first_lane(warp.running.lanes)];
    LaneMask same = 0;
    for (const std::uint32_t lane : EachLane{warp.running.lanes}) {
      if (pointers[lane] == pointer) same |= lane_bit(lane);
    }
    const bool last = same == warp.running.lanes;
    enter(warp, instruction, last ? warp.running : warp.split_off(same, warp.running.next),
          function_index(pointer));
    if (last) return false;
  }
}

bool return_from_call(Warp& warp, const Instruction& /*instruction*/, LaneMask lanes) {
  Split& split = warp.running;
  const std::shared_ptr<Frame> callee = std::exchange(split.frame, split.frame->caller);
  const Call& call = split.frame->function.calls[callee->call_instruction().target];
  pass_parameters(*callee, callee->function.results, *split.frame, call.results, lanes);
  while (split.join && split.join->frame == callee.get()) {
    split.join->lanes &= ~lanes;
    split.join = std::shared_ptr<Join>(split.join->outer);
  }
  split.next = callee->return_to;
  return false;
}

std::vector<ParameterSpan> spans_of(Decoder& decoder, const ptx::Operand& list) {
  std::vector<ParameterSpan> spans;
  for (const ptx::Operand& member : list.members) {
    if (member.kind != ptx::Operand::Kind::frame ||
        decoder.source().variables[member.index].space != ptx::Space::param ||
        decoder.frame().is_kernel_argument(member.index)) {
      decoder.refuse("an argument that is not in .param space");
    }
    spans.push_back(decoder.frame().span_of(member.index));
  }
  return spans;
}

Step step_for_function(Decoder& decoder, const Call& call) {
  const ptx::Function& function = decoder.builder().module().ptx.functions[call.function];
  if (function.defined && !function.kernel) return call_directly;
  if (const Step step = library_function(function.symbol, call)) return step;
  const std::string name = source_name(function.symbol);
  if (name.starts_with("cuda") || name.starts_with("__cuda")) {
    decoder.refuse(fmt::format("dynamic parallelism, by {}", name));
  }
  decoder.refuse(fmt::format("the device function {}, which this file does not define", name));
}

bool allocate_on_stack(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  constexpr std::size_t kMaxLocalArrays = 128;
  std::uint64_t bytes = 0;
  for (const std::uint32_t lane : EachLane{lanes}) {
    bytes = std::max(bytes, lane_value(warp.registers, instruction.operand(1), lane));
  }
  Frame& frame = warp.frame();
  if (bytes > kMaxLocalBytes ||
      frame.locals.size() > frame.function.locals.size() + kMaxLocalArrays) {
    warp.run.stop(LaunchStatus::illegal_address, FindingKind::crash, warp, instruction,
                  "alloca overflows the thread's stack");
  }
  if (frame.locals.empty()) frame.add_local({"parameter", MemorySpace::local});
  const std::uint64_t address = frame.add_local({"alloca's block", MemorySpace::local, 0, bytes});
  write_register(warp.registers, instruction.operand(0), lanes,
                 [=](std::uint32_t) { return address; });
  return true;
}

bool save_stack(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::uint64_t count = warp.frame().locals.size();
  write_register(warp.registers, instruction.operand(0), lanes,
                 [=](std::uint32_t) { return count; });
  return true;
}

bool restore_stack(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  // Lanes that are elsewhere may still use their blocks.
  if (lanes != warp.live) return true;
  warp.frame().drop_locals_after(
      std::max<std::uint64_t>(lane_value(warp.registers, instruction.operand(0), first_lane(lanes)),
                              warp.frame().function.locals.size()));
  return true;
}

}  // namespace

void decode_call(Decoder& decoder) {
  decoder.take("uni");
  const ptx::Operand* callee = ptx::callee_of(decoder.written());
  if (callee == nullptr) decoder.refuse();
  Call call;
  for (const ptx::Operand& operand : decoder.written().operands) {
    if (operand.kind != ptx::Operand::Kind::list) continue;
    (&operand < callee ? call.results : call.arguments) = spans_of(decoder, operand);
  }
  std::vector<Call>& calls = decoder.function().calls;
  Instruction instruction{.step = call_by_pointer,
                          .target = static_cast<std::uint32_t>(calls.size())};
  if (callee->kind == ptx::Operand::Kind::function) {
    call.function = callee->index;
    instruction.step = step_for_function(decoder, call);
  } else {
    Decoder::add_source(instruction, decoder.value(*callee, ptx::Type::u64), ptx::Type::u64, true);
  }
  calls.push_back(std::move(call));
  decoder.emit(instruction);
}

void decode_return(Decoder& decoder) {
  decoder.take("uni");
  if (decoder.source().kernel) return decode_exit(decoder);
  decoder.emit({.step = return_from_call});
}

void decode_stack(Decoder& decoder) {
  const ptx::Type type = decoder.take_type();
  if (type != ptx::Type::u64) decoder.refuse();
  const std::string& opcode = decoder.written().opcode;
  Instruction instruction{.step = restore_stack};
  if (opcode != "stackrestore") {
    instruction.step = opcode == "alloca" ? allocate_on_stack : save_stack;
    Decoder::add_destination(instruction, decoder.result(decoder.operand(0), type), type);
  }
  if (opcode != "stacksave") {
    Decoder::add_source(instruction, decoder.value(decoder.operand(instruction.operands), type),
                        type, true);
  }
  decoder.emit(instruction);
}

}  // namespace workbook::sim
