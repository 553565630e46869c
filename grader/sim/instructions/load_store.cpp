// ld and st.
#include "sim/execution/load_store.hpp"

#include <utility>

#include "sim/base/vectorised.hpp"
#include "sim/instructions/families.hpp"

namespace workbook::sim {
namespace {

template <typename T>
bool load(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  return warp.load<T, AddressSpace::generic>(instruction, instruction.as<MemoryForm>(), lanes);
}

template <AddressSpace Space, AccessType Type, bool ReadOnly = false>
constexpr MemoryForm kPlainWord{
    .space = Space, .type = Type, .element_bytes = sizeof(Word), .read_only = ReadOnly};

/// Most accesses are of one plain word. With that as a constant, the compiler drops all that the
/// other cases need, in the checks too.
template <AddressSpace Space, bool ReadOnly = false>
bool load_plain_word(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  return warp.load<std::uint32_t, Space>(instruction, kPlainWord<Space, AccessType::load, ReadOnly>,
                                         lanes);
}

template <typename T>
bool store(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  return warp.store<T, AddressSpace::generic>(instruction, instruction.as<MemoryForm>(), lanes);
}

template <AddressSpace Space>
bool store_plain_word(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  return warp.store<std::uint32_t, Space>(instruction, kPlainWord<Space, AccessType::store>, lanes);
}

bool is_plain_word(const MemoryForm& form, FastPaths fast_paths) {
  return !form.strong && form.elements == 1 && !form.follows_shuffle && fast_paths == FastPaths::on;
}

Handler load_handler(ptx::Type type, const MemoryForm& form, FastPaths fast_paths) {
  const bool is_signed = ptx::is_signed(type);
  switch (ptx::size_of(type)) {
    case 1:
      return is_signed ? load<std::int8_t> : vectorised<load<std::uint8_t>>(fast_paths);
    case 2:
      return is_signed ? load<std::int16_t> : load<std::uint16_t>;
    case 4:
      if (is_signed) return load<std::int32_t>;
      if (is_plain_word(form, fast_paths)) {
        using enum AddressSpace;
        if (form.space == shared && !form.read_only)
          return vectorised<load_plain_word<shared>>(fast_paths);
        if (form.space == global) {
          return form.read_only ? vectorised<load_plain_word<global, true>>(fast_paths)
                                : vectorised<load_plain_word<global>>(fast_paths);
        }
      }
      return vectorised<load<std::uint32_t>>(fast_paths);
    default:
      return vectorised<load<std::uint64_t>>(fast_paths);
  }
}

Handler store_handler(ptx::Type type, const MemoryForm& form, FastPaths fast_paths) {
  switch (ptx::size_of(type)) {
    case 1:
      return store<std::uint8_t>;
    case 2:
      return store<std::uint16_t>;
    case 4:
      if (is_plain_word(form, fast_paths)) {
        using enum AddressSpace;
        if (form.space == shared) return vectorised<store_plain_word<shared>>(fast_paths);
        if (form.space == global) return vectorised<store_plain_word<global>>(fast_paths);
      }
      return vectorised<store<std::uint32_t>>(fast_paths);
    default:
      return vectorised<store<std::uint64_t>>(fast_paths);
  }
}

/// The one to four operands that are loaded or stored.
std::span<const ptx::Operand> take_elements(Decoder& decoder, const ptx::Operand& data,
                                            ptx::Type type) {
  if (operands_before_policy(decoder) != 2) decoder.refuse();
  const std::size_t count = decoder.take("v4") ? 4 : decoder.take("v2") ? 2 : 1;
  std::span<const ptx::Operand> elements(&data, 1);
  if (data.kind == ptx::Operand::Kind::vector) elements = data.members;
  if (elements.size() != count || type == ptx::Type::pred || count * ptx::size_of(type) > 16) {
    decoder.refuse();
  }
  return elements;
}

/// A kernel's arguments are constants, which each launch fills in.
bool decode_argument_load(Decoder& decoder, std::span<const ptx::Operand> elements,
                          ptx::Type type) {
  const ptx::Operand& address = decoder.operand(1);
  if (address.kind != ptx::Operand::Kind::address) return false;
  const ptx::Operand& base = address.members[0];
  if (base.kind != ptx::Operand::Kind::frame || !decoder.frame().is_kernel_argument(base.index)) {
    return false;
  }
  const ParameterSpan span = decoder.frame().span_of(base.index);
  const std::uint32_t size = ptx::size_of(type);
  if (address.value > span.bytes || address.value + elements.size() * size > span.bytes ||
      !decoder.take_one_of({"param", "param::entry"})) {
    return false;
  }
  std::uint32_t offset = span.offset + address.value;
  for (const ptx::Operand& element : elements) {
    const Operand to = decoder.result_of_any_width(element, type);
    decoder.emit_arithmetic({"mov", {to.wide ? "b64" : "b32"}},
                            {to, decoder.builder().argument_constant(offset, type, to.wide)});
    offset += size;
  }
  return true;
}

bool follows_shuffle(const Decoder& decoder) {
  const ptx::Instruction* first = decoder.source().instructions.data();
  for (const ptx::Instruction* next = &decoder.written(); next != first;) {
    const std::string& opcode = (--next)->opcode;
    if (opcode == "shfl" || opcode == "redux") return true;
    if (opcode == "ld" || opcode == "st" || opcode == "bra" || opcode == "call") return false;
  }
  return false;
}

}  // namespace

void decode_load(Decoder& decoder) {
  const ptx::Type type = decoder.take_type();
  const auto elements = take_elements(decoder, decoder.operand(0), type);
  if (decode_argument_load(decoder, elements, type)) return;
  MemoryForm form = take_memory_form(decoder, AccessType::load, type);
  form.elements = elements.size();
  // NVIDIA's guide teaches a compare-and-swap loop that starts with a plain load.
  if (decoder.is_used_so(decoder.operand(0), &ptx::RegisterUse::seeds_compare_and_swap) &&
      !form.read_only) {
    form.strong = true;
    form.is_volatile = false;
  }
  if (form.observes) form.use = decoder.use_of_loaded_value();
  Instruction instruction{.handler = load_handler(type, form, decoder.builder().fast_paths())};
  for (const ptx::Operand& element : elements) {
    add_destination(instruction, decoder.result_of_any_width(element, type), type);
  }
  add_address(decoder, instruction, form, decoder.operand(1));
  instruction.form = form;
  decoder.emit(std::move(instruction));
}

void decode_store(Decoder& decoder) {
  if (decoder.take("async")) return decode_async_store(decoder);
  const ptx::Type type = decoder.take_type();
  const auto elements = take_elements(decoder, decoder.operand(1), type);
  MemoryForm form = take_memory_form(decoder, AccessType::store, type);
  form.elements = elements.size();
  // Cooperative groups reach the reserved shared memory by generic addresses.
  const bool may_be_reserved =
      form.space == AddressSpace::generic && decoder.builder().program().reserved_shared;
  form.follows_shuffle =
      (form.space == AddressSpace::shared || may_be_reserved) && follows_shuffle(decoder);
  Instruction instruction{.handler = store_handler(type, form, decoder.builder().fast_paths())};
  for (const ptx::Operand& element : elements) {
    add_data(instruction, decoder.value(element, type), type);
  }
  add_address(decoder, instruction, form, decoder.operand(0));
  instruction.form = form;
  decoder.emit(std::move(instruction));
}

}  // namespace workbook::sim
