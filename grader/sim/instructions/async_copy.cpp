// cp.async, and the instructions that wait for it.
#include <utility>

#include "sim/execution/warp.hpp"
#include "sim/instructions/families.hpp"

namespace workbook::sim {
namespace {

bool start_copy(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  warp.start_copy(instruction, lanes);
  return true;
}

bool commit_copies(Warp& warp, const Instruction& /*instruction*/, LaneMask lanes) {
  warp.commit_copies(lanes);
  return true;
}

bool wait_for_copies(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  warp.wait_for_copies(lanes, warp.read(instruction.operand(0), first_lane(lanes)));
  return true;
}

void emit_wait(Decoder& decoder, const ptx::Operand& groups) {
  Instruction instruction{.handler = wait_for_copies};
  add_source(instruction, decoder.value(groups, ptx::Type::u32), ptx::Type::u32);
  decoder.emit(std::move(instruction));
}

void decode_copy(Decoder& decoder) {
  const ptx::Operand& size = decoder.operand(2);
  if (!decoder.take_one_of({"shared", "shared::cta"}) || !decoder.take("global") ||
      size.kind != ptx::Operand::Kind::integer ||
      (size.value != 4 && size.value != 8 && size.value != 16)) {
    decoder.refuse();
  }
  const bool has_source_size = operands_before_policy(decoder) == 4;
  if (!has_source_size && operands_before_policy(decoder) != 3) decoder.refuse();
  CopyForm form{.source = take_memory_form(decoder, AccessType::load, ptx::Type::b32)};
  form.source.elements = size.value / sizeof(Word);
  form.source.space = AddressSpace::global;
  form.destination = form.source;
  form.destination.space = AddressSpace::shared;
  form.destination.type = AccessType::store;

  Instruction instruction{.handler = start_copy};
  add_source(instruction, decoder.value(decoder.operand(has_source_size ? 3 : 2), ptx::Type::u32),
             ptx::Type::u32);
  add_address(decoder, instruction, form.source, decoder.operand(1));
  add_address(decoder, instruction, form.destination, decoder.operand(0));
  instruction.form = form;
  decoder.emit(std::move(instruction));
}

}  // namespace

void decode_async_copy(Decoder& decoder) {
  if (!decoder.take("async")) decoder.refuse();
  if (decoder.take("wait_group")) return emit_wait(decoder, decoder.operand(0));
  const bool waits_for_all = decoder.take("wait_all");
  if (!waits_for_all && !decoder.take("commit_group")) return decode_copy(decoder);
  decoder.emit({.handler = commit_copies});
  if (waits_for_all) emit_wait(decoder, {});
}

}  // namespace workbook::sim
