// Block barriers and fences.
#include <fmt/core.h>

#include "sim/execution/launch_run.hpp"
#include "sim/instructions/families.hpp"

namespace workbook::sim {
namespace {

// The operands: a result if it reduces, the barrier's number, its threads, and a predicate.
bool arrive_at_barrier(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const std::uint32_t first = instruction.destinations, lane = first_lane(lanes);
  const std::uint32_t number = warp.registers.words(instruction.operand(first))[lane];
  const std::uint32_t threads = warp.registers.words(instruction.operand(first + 1))[lane];
  if (number >= kBarriersPerBlock || threads % kWarpSize != 0) {
    warp.run.stop(LaunchStatus::trapped, FindingKind::barrier, warp, instruction,
                  fmt::format("there is no barrier {} for {} threads", number, threads),
                  "Barriers are numbered 0 to 15, and count whole warps.");
  }
  const LaneMask votes = first == 0 ? 0 : warp.registers.predicate(instruction.operand(3));
  warp.block.barriers.arrive(warp, instruction, number, threads, votes);
  return false;
}

bool fence(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for (const std::uint32_t lane : EachLane{lanes}) {
    warp.block.order.fence(warp.first_thread() + lane,
                           static_cast<Scope>(instruction.operation.mode));
  }
  return true;
}

BarrierKind take_barrier_kind(Decoder& decoder) {
  if (decoder.take("sync")) return BarrierKind::sync;
  if (decoder.take("arrive")) return BarrierKind::arrive;
  if (!decoder.take("red")) decoder.refuse();
  if (decoder.take("popc") && decoder.take("u32")) return BarrierKind::count;
  if (!decoder.take("pred")) decoder.refuse();
  if (decoder.take("and")) return BarrierKind::all;
  if (!decoder.take("or")) decoder.refuse();
  return BarrierKind::any;
}

}  // namespace

void decode_barrier(Decoder& decoder) {
  if (decoder.take("warp")) return decode_warp_barrier(decoder);
  decoder.take("cta");
  const bool aligned = decoder.take("aligned") || decoder.written().opcode == "bar";
  const BarrierKind kind = take_barrier_kind(decoder);
  const bool reduces = kind != BarrierKind::sync && kind != BarrierKind::arrive;
  const std::size_t least = reduces ? 3 : 1;
  const bool counted = decoder.written().operands.size() > least;
  decoder.expect_operands(least + (counted ? 1 : 0));

  Instruction instruction{.step = arrive_at_barrier};
  instruction.operation.mode = static_cast<std::uint32_t>(kind) | (aligned ? kAlignedBarrier : 0);
  const auto add = [&](const ptx::Operand& written, ptx::Type type) {
    Decoder::add_source(instruction, decoder.value(written, type), type, true);
  };
  if (reduces) {
    const ptx::Type type = kind == BarrierKind::count ? ptx::Type::u32 : ptx::Type::pred;
    Decoder::add_destination(instruction, decoder.result(decoder.operand(0), type), type);
  }
  add(decoder.operand(instruction.operands), ptx::Type::u32);
  add(counted ? decoder.operand(instruction.operands) : ptx::Operand{}, ptx::Type::u32);
  if (reduces) add(decoder.written().operands.back(), ptx::Type::pred);
  if (counted) decoder.builder().program().barriers_only = false;
  decoder.emit(instruction);
}

void decode_fence(Decoder& decoder) {
  if (decoder.take("proxy")) {
    decoder.take_one_of({"alias"});
    return;
  }
  decoder.take_one_of({"sc", "acq_rel", "release"});
  const bool only_acquires = decoder.take("acquire");
  const auto level = decoder.take_one_of({"cta", "gl", "gpu", "sys"});
  if (!level) decoder.refuse();
  if (only_acquires) return;  // Atomic reads acquire by themselves.
  decoder.builder().program().barriers_only = false;
  const Scope scope = *level == 0 ? Scope::block : Scope::device;
  decoder.emit({.step = fence, .operation = {.mode = static_cast<std::uint8_t>(scope)}});
}

}  // namespace workbook::sim
