// Branches, and the instructions that end or pause a thread.
#include <utility>

#include "sim/execution/warp.hpp"
#include "sim/instructions/families.hpp"

namespace workbook::sim {
namespace {

bool jump(Warp& warp, const Instruction& instruction, LaneMask /*lanes*/) {
  return warp.jump(instruction, instruction.as<BranchForm>().targets[0]);
}

bool branch_if(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  return warp.branch(instruction, warp.read_predicate(instruction.operand(0)) & lanes);
}

bool branch_by_table(Warp& warp, const Instruction& instruction, LaneMask /*lanes*/) {
  return warp.branch_by_table(instruction, instruction.operand(0));
}

bool exit_thread(Warp& warp, const Instruction& /*instruction*/, LaneMask /*lanes*/) {
  return warp.exit();
}

bool trap(Warp& warp, const Instruction& instruction, LaneMask /*lanes*/) {
  warp.stop(LaunchStatus::trapped, instruction,
            {FindingKind::crash, "the kernel stops itself with a trap",
             "A trap comes from __trap(), or from a library call that was misused, such as "
             "grid.sync() in a launch that is not cooperative."});
}

bool sleep_thread(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  warp.sleep(warp.read(instruction.operand(0), first_lane(lanes)));
  return true;
}

}  // namespace

Instruction guard_branch(Operand skipping) {
  Instruction instruction{.handler = branch_if};
  add_source(instruction, skipping, ptx::Type::pred);
  return instruction;
}

void decode_branch(Decoder& decoder) {
  decoder.expect_operands(1);
  decoder.take("uni");
  if (decoder.operand(0).kind != ptx::Operand::Kind::label) decoder.refuse();
  const std::vector<ptx::Operand>& guard = decoder.written().guard;
  decoder.emit_branch(guard.empty() ? Instruction{.handler = jump}
                                    : guard_branch(decoder.value(guard[0], ptx::Type::pred)),
                      {&decoder.operand(0), 1});
}

void decode_branch_table(Decoder& decoder) {
  decoder.expect_operands(2);
  decoder.take("uni");
  if (!decoder.take("idx") || decoder.operand(1).kind != ptx::Operand::Kind::list) decoder.refuse();
  Instruction instruction{.handler = branch_by_table};
  add_source(instruction, decoder.value(decoder.operand(0), ptx::Type::u32), ptx::Type::u32);
  decoder.emit_branch(std::move(instruction), decoder.operand(1).members);
}

void decode_exit(Decoder& decoder) { decoder.emit({.handler = exit_thread}); }

void decode_trap(Decoder& decoder) { decoder.emit({.handler = trap}); }

void decode_sleep(Decoder& decoder) {
  Instruction instruction{.handler = sleep_thread};
  const ptx::Type type = decoder.take_type();
  if (ptx::size_of(type) != 4) decoder.refuse();
  add_data(instruction, decoder.value(decoder.operand(0), type), type);
  decoder.emit(std::move(instruction));
}

}  // namespace workbook::sim
