// Branches, and the instructions that end or pause a thread.
#include <fmt/core.h>

#include "sim/execution/launch_run.hpp"
#include "sim/instructions/families.hpp"

namespace workbook::sim {
namespace {

bool go_to(Warp& warp, const Instruction& branch, std::uint32_t target) {
  const bool loops = target < warp.running.next;
  warp.running.next = target;
  if (!loops) return true;
  warp.run.check_budget(warp, branch);
  if (!warp.should_yield()) return true;
  warp.suspend(Split::State::yielded);
  return false;
}

bool jump(Warp& warp, const Instruction& instruction, LaneMask /*lanes*/) {
  return go_to(warp, instruction, instruction.target);
}

bool branch_if(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const LaneMask taken = warp.registers.predicate(instruction.operand(0)) & lanes;
  Counters& counters = warp.run.counters_of(instruction);
  counters.branches += instruction.cost;
  if (taken == 0) return true;
  if (taken == lanes) return go_to(warp, instruction, instruction.target);
  counters.divergent_branches += instruction.cost;
  warp.run.check_budget(warp, instruction);
  warp.plan_join(instruction.join);
  warp.split_off(taken, instruction.target);
  return false;
}

bool branch_by_table(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::vector<std::uint32_t>& table = warp.frame().function.branch_tables[instruction.target];
  const Word* indices = warp.registers.words(instruction.operand(0));
  Counters& counters = warp.run.counters_of(instruction);
  ++counters.branches;
  warp.plan_join(instruction.join);
  while (true) {
    const std::uint32_t index = indices[first_lane(warp.running.lanes)];
    if (index >= table.size()) {
      warp.run.stop(LaunchStatus::trapped, FindingKind::crash, warp, instruction,
                    fmt::format("a switch jumps to case {} of {}", index, table.size()));
    }
    LaneMask same = 0;
    for (const std::uint32_t lane : EachLane{warp.running.lanes}) {
      if (indices[lane] == index) same |= lane_bit(lane);
    }
    if (same == warp.running.lanes) {
      counters.divergent_branches += same != lanes ? 1 : 0;
      go_to(warp, instruction, table[index]);
      return false;
    }
    warp.split_off(same, table[index]);
  }
}

bool exit_thread(Warp& warp, const Instruction& /*instruction*/, LaneMask /*lanes*/) {
  warp.exit_running();
  return false;
}

bool trap(Warp& warp, const Instruction& instruction, LaneMask /*lanes*/) {
  warp.run.stop(LaunchStatus::trapped, FindingKind::crash, warp, instruction,
                "the kernel stops itself with a trap",
                "A trap comes from __trap(), or from a library call that was misused, such as "
                "grid.sync() in a launch that is not cooperative.");
}

bool sleep_thread(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  warp.run.machine.clock += warp.registers.words(instruction.operand(0))[first_lane(lanes)];
  warp.run.machine.launch_had_effect = true;
  warp.polled(0);
  return true;
}

}  // namespace

Instruction guard_branch(Operand skipping) {
  Instruction instruction{.step = branch_if};
  Decoder::add_source(instruction, skipping, ptx::Type::pred, true);
  return instruction;
}

void decode_branch(Decoder& decoder) {
  decoder.expect_operands(1);
  decoder.take("uni");
  if (decoder.operand(0).kind != ptx::Operand::Kind::label) decoder.refuse();
  const std::vector<ptx::Operand>& guard = decoder.written().guard;
  Instruction instruction = guard.empty() ? Instruction{.step = jump}
                                          : guard_branch(decoder.value(guard[0], ptx::Type::pred));
  instruction.target = decoder.operand(0).index;
  decoder.emit_branch(instruction, false);
}

void decode_branch_table(Decoder& decoder) {
  decoder.expect_operands(2);
  decoder.take("uni");
  if (!decoder.take("idx") || decoder.operand(1).kind != ptx::Operand::Kind::list) decoder.refuse();
  auto& tables = decoder.function().branch_tables;
  Instruction instruction{.step = branch_by_table,
                          .target = static_cast<std::uint32_t>(tables.size())};
  Decoder::add_source(instruction, decoder.value(decoder.operand(0), ptx::Type::u32),
                      ptx::Type::u32, true);
  tables.emplace_back();
  for (const ptx::Operand& label : decoder.operand(1).members) tables.back().push_back(label.index);
  decoder.emit_branch(instruction, true);
}

void decode_exit(Decoder& decoder) { decoder.emit({.step = exit_thread}); }

void decode_trap(Decoder& decoder) { decoder.emit({.step = trap}); }

void decode_sleep(Decoder& decoder) {
  Instruction instruction{.step = sleep_thread};
  const ptx::Type type = decoder.take_type();
  if (ptx::size_of(type) != 4) decoder.refuse();
  Decoder::add_source(instruction, decoder.value(decoder.operand(0), type), type);
  decoder.emit(instruction);
}

}  // namespace workbook::sim
