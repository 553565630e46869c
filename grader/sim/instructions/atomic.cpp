// atom and red.
#include <algorithm>
#include <utility>

#include "sim/execution/warp.hpp"
#include "sim/instructions/families.hpp"

namespace workbook::sim {
namespace {

bool update(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  return warp.update(instruction, lanes);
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

  AtomicForm form{take_memory_form(decoder, AccessType::atomic, type),
                  find_atomic(*operation, type, false), find_atomic(*operation, type, true),
                  *operation == "exch", *operation == "cas"};
  if (form.in_global == nullptr) decoder.refuse();
  form.memory.observes =
      address == 1 && decoder.is_used_so(decoder.operand(0), &ptx::RegisterUse::read);
  if (form.memory.observes) form.memory.use = decoder.use_of_loaded_value();
  Instruction instruction{.handler = update};
  add_destination(instruction,
                  address == 1 ? decoder.result(decoder.operand(0), type) : decoder.scratch(type),
                  type);
  add_data(instruction, decoder.value(decoder.operand(address + 1), type), type);
  add_data(instruction, decoder.value(decoder.written().operands.back(), type), type);
  add_address(decoder, instruction, form.memory, decoder.operand(address));
  instruction.form = form;
  decoder.emit(std::move(instruction));
}

}  // namespace workbook::sim
