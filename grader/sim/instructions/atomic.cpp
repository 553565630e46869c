// atom and red.
#include <cstring>

#include "sim/checks/unwritten.hpp"
#include "sim/instructions/families.hpp"
#include "sim/instructions/memory_access.hpp"

namespace workbook::sim {
namespace {

// The operands: the result, and two sources. `mode` is 1 for an exchange.
void follow_unwritten_atomic(Warp& warp, const Instruction& instruction, Place place) {
  RegisterMarks& marks = warp.frame().marks;
  const std::uint32_t bytes = instruction.memory.element_bytes;
  const bool exchanges = instruction.operation.mode != 0;
  const UnwrittenBits old = load_marks(warp, instruction, place, bytes);
  UnwrittenBits stored = marks.at(instruction.operand(1), place.lane, 8 * bytes);
  if (!exchanges) {
    if (!stored) stored = marks.at(instruction.operand(2), place.lane, 8 * bytes);
    if (old) stored = old;
    if (stored) stored = {UINT64_MAX, as_computed(stored.mark)};
  }
  store_marks(warp, instruction, place, bytes, stored);
  const bool reported = !exchanges && place.region.array.space == MemorySpace::global;
  marks.set(instruction.operand(0), lane_bit(place.lane), reported ? UnwrittenBits{} : old);
}

void update(Warp& warp, const Instruction& instruction, const Footprint& footprint) {
  const MemoryForm& form = instruction.memory;
  Region& region = *footprint.region;
  const AtomicFunction function =
      instruction.atomic[region.array.space == MemorySpace::shared ? 1 : 0];
  const std::uint64_t mask = low_bits(8 * form.element_bytes);
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    const std::uint32_t offset = footprint.offsets[lane];
    if (!region.marks.all_written() || warp.frame().marks.any()) {
      follow_unwritten_atomic(warp, instruction, {region, offset, lane});
    }
    std::uint64_t old = 0;
    std::memcpy(&old, region.data + offset, form.element_bytes);
    const std::uint64_t value =
        function(old, lane_value(warp.registers, instruction.operand(1), lane) & mask,
                 lane_value(warp.registers, instruction.operand(2), lane) & mask);
    std::memcpy(region.data + offset, &value, form.element_bytes);
    set_lane_value(warp.registers, instruction.operand(0), lane, old);
    if (form.observes) warp.polled(old ^ std::uint64_t{offset} << 32);
  }
  if (region.array.space == MemorySpace::global) warp.run.machine.launch_had_effect = true;
  check_footprint(warp, instruction, footprint, 0);
  order_through(warp, form, footprint, true);
}

bool run_atomic(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const LaneMask bad =
      for_each_footprint(warp, instruction, lanes,
                         [&](const Footprint& footprint) { update(warp, instruction, footprint); });
  for (const std::uint32_t lane : EachLane{bad}) {
    // What it expects, so that a compare-and-swap loop ends.
    set_lane_value(warp.registers, instruction.operand(0), lane,
                   instruction.operation.mode != 0
                       ? 0
                       : lane_value(warp.registers, instruction.operand(1), lane));
  }
  warp.frame().marks.clear(instruction.operand(0), bad);
  return true;
}

}  // namespace

void decode_atomic(Decoder& decoder) {
  static constexpr std::string_view kOperations[] = {"add", "min", "max", "inc",  "dec",
                                                     "and", "or",  "xor", "exch", "cas"};
  const auto* operation = std::find_if(std::begin(kOperations), std::end(kOperations),
                                       [&](std::string_view name) { return decoder.take(name); });
  if (operation == std::end(kOperations)) decoder.refuse();
  decoder.take("noftz");
  const ptx::Type type = decoder.take_type();
  const std::size_t address = decoder.written().opcode == "atom" ? 1 : 0;
  decoder.expect_operands(address + (*operation == "cas" ? 3 : 2));

  Instruction instruction{
      .step = run_atomic,
      .operation = {.mode = *operation == "exch" ? 1U : 0U},
      .memory = take_memory_form(decoder, AccessType::atomic, decoder.operand(address)),
      .atomic = {find_atomic(*operation, type, false), find_atomic(*operation, type, true)},
      .flow = Flow::own};
  if (instruction.atomic[0] == nullptr) decoder.refuse();
  instruction.memory.element_bytes = ptx::size_of(type);
  instruction.memory.observes = address == 1 && decoder.is_read(decoder.operand(0));
  Decoder::add_destination(
      instruction, address == 1 ? decoder.result(decoder.operand(0), type) : decoder.scratch(type),
      type);
  Decoder::add_source(instruction, decoder.value(decoder.operand(address + 1), type), type);
  Decoder::add_source(instruction, decoder.value(decoder.written().operands.back(), type), type);
  decoder.emit(instruction);
}

}  // namespace workbook::sim
