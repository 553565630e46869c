// ld and st.
#include <cstring>

#include "sim/checks/unwritten.hpp"
#include "sim/instructions/families.hpp"
#include "sim/instructions/memory_access.hpp"
#include "sim/vectorised.hpp"

namespace workbook::sim {
namespace {

template <typename T>
T read_element(const void* base, std::size_t offset) {
  T value;
  std::memcpy(&value, static_cast<const char*>(base) + offset, sizeof value);
  return value;
}

template <typename T>
bool is_all_written(const Footprint& footprint, std::uint32_t element) {
  Marks& marks = footprint.region->marks;
  if (marks.all_written()) return true;
  using Bits = std::make_unsigned_t<T>;
  const Mark* view = marks.view() + element * sizeof(T);
  auto all = static_cast<Bits>(~Bits{0});
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    all &= read_element<Bits>(view, footprint.offsets[lane]);
  }
  return all == static_cast<Bits>(~Bits{0});
}

[[gnu::noinline]] void load_unwritten(Warp& warp, const Instruction& instruction,
                                      const Footprint& footprint, std::uint32_t element) {
  const std::uint32_t bytes = instruction.memory.element_bytes;
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    const Place place{*footprint.region, footprint.offsets[lane] + element * bytes, lane};
    warp.frame().marks.set(instruction.operand(element), lane_bit(lane),
                           load_marks(warp, instruction, place, bytes));
  }
}

[[gnu::noinline]] void note_atomic_load(Warp& warp, const Instruction& instruction,
                                        const Footprint& footprint) {
  order_through(warp, instruction.memory, footprint, false);
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    warp.polled(lane_value(warp.registers, instruction.operand(0), lane) ^
                std::uint64_t{footprint.offsets[lane]} << 32);
  }
}

[[gnu::noinline]] void load_zeros(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for (std::uint32_t element = 0; element < instruction.destinations; ++element) {
    write_register(warp.registers, instruction.operand(element), lanes,
                   [](std::uint32_t) { return 0; });
  }
}

template <typename T>
void gather(const Registers& registers, const Instruction& instruction, const Footprint& footprint,
            std::uint32_t element) {
  const Operand to = instruction.operand(element);
  const std::byte* data = footprint.region->data + element * sizeof(T);
  if (footprint.contiguous && instruction.memory.elements == 1) {
    write_register(registers, to, kAllLanes, [first = data + footprint.lowest](std::size_t lane) {
      return read_element<T>(first, lane * sizeof(T));
    });
  } else {
    write_register(registers, to, footprint.lanes,
                   [data, offsets = footprint.offsets.data()](std::uint32_t lane) {
                     return read_element<T>(data, offsets[lane]);
                   });
  }
}

/// Lanes mostly read runs of neighbours, or all the same word, so eight are tried at once.
void gather_words(Word* to, const std::byte* data, const Footprint& footprint) {
  constexpr std::uint32_t kGroup = 8;
  for (std::uint32_t first = 0; first < kWarpSize; first += kGroup) {
    const std::uint32_t* offsets = &footprint.offsets[first];
    const auto step_by = [offsets](std::uint64_t step) {
      const std::uint64_t pair = offsets[0] * std::uint64_t{0x1'0000'0001} + (step << 32);
      std::uint64_t strays = 0;
      for (std::uint32_t i = 0; i < kGroup / 2; ++i) {
        strays |= read_element<std::uint64_t>(offsets, 8 * i) ^ (pair + i * step * 0x2'0000'0002);
      }
      return strays == 0;
    };
    if (step_by(0)) {
      std::fill_n(to + first, kGroup, read_element<std::uint32_t>(data, offsets[0]));
    } else if (step_by(sizeof(Word))) {
      std::memcpy(to + first, data + offsets[0], kGroup * sizeof(Word));
    } else {
      for (std::uint32_t i = 0; i < kGroup; ++i)
        to[first + i] = read_element<std::uint32_t>(data, offsets[i]);
    }
  }
}

template <typename T>
bool load(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const LaneMask bad =
      for_each_footprint(warp, instruction, lanes, [&](const Footprint& footprint) {
        for (std::uint32_t element = 0; element < instruction.destinations; ++element) {
          gather<T>(warp.registers, instruction, footprint, element);
          if (!is_all_written<T>(footprint, element))
            load_unwritten(warp, instruction, footprint, element);
        }
        if (instruction.memory.observes) note_atomic_load(warp, instruction, footprint);
        check_footprint(warp, instruction, footprint, 0);
      });
  if (bad != 0) load_zeros(warp, instruction, bad);
  return true;
}

/// The heart of every tiled kernel: a whole warp reads written words of one shared array, which
/// nobody has written since the last barrier. False, with nothing done, in any other case.
bool load_settled_shared_words(Warp& warp, const Instruction& instruction) {
  constexpr std::uint32_t kBytes = sizeof(Word);
  const MemoryForm& form = instruction.memory;
  const Word* addresses = warp.registers.words(form.address);
  Region* region = warp.block.shared_at(addresses[0] + form.offset);
  LaunchRun& run = warp.run;
  const Site site = run.program.lines[instruction.line];
  if (region == nullptr || site == 0 || !region->marks.all_written() ||
      run.is_observed(MemorySpace::shared, AccessType::load) ||
      !run.races.can_defer(region->shadow, warp.block.order)) {
    return false;
  }
  Footprint footprint;
  footprint.lanes = kAllLanes;
  const auto shift = static_cast<std::uint32_t>(form.offset - region->array.address);
  for (std::uint32_t lane = 0; lane < kWarpSize; ++lane)
    footprint.offsets[lane] = addresses[lane] + shift;
  if (((measure(footprint) | region->array.address) & (kBytes - 1)) != 0 ||
      std::uint64_t{footprint.highest} + kBytes > region->array.bytes) {
    return false;
  }
  Counters& counters = run.counters_of(instruction);
  counters.shared_load_elements += kWarpSize;
  ++counters.shared_load_requests;
  if (footprint.highest - footprint.lowest > (kBanks - 1) * kBankBytes) {
    counters.shared_load_conflicts += count_bank_conflicts(footprint, kBytes);
  }
  RaceChecker::defer(
      region->shadow, warp.block.order,
      {AccessClass::read, true, site, warp.first_thread(), kAllLanes, kBytes, footprint.offsets});
  gather_words(warp.registers.words(instruction.operand(0)), region->data, footprint);
  return true;
}

bool load_shared_word(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  static const Step in_general = vectorised<load<std::uint32_t>>();
  return (lanes == kAllLanes && load_settled_shared_words(warp, instruction)) ||
         in_general(warp, instruction, lanes);
}

template <typename T>
void mark_stored(Warp& warp, const Instruction& instruction, const Footprint& footprint,
                 std::uint32_t element) {
  const RegisterMarks& registers = warp.frame().marks;
  const Operand source = instruction.operand(element);
  Region& region = *footprint.region;
  const LaneMask unwritten = registers.lanes(source) & footprint.lanes;
  if (footprint.contiguous && unwritten == 0 && instruction.memory.elements == 1) {
    region.marks.write_run<kWarpSize * sizeof(T)>(footprint.lowest);
  } else if (!region.marks.all_written()) {
    region.marks.write<sizeof(T)>(footprint.offsets, element * sizeof(T),
                                  footprint.lanes & ~unwritten);
  }
  for (const std::uint32_t lane : EachLane{unwritten}) {
    const auto offset = static_cast<std::uint32_t>(footprint.offsets[lane] + element * sizeof(T));
    store_marks(warp, instruction, {region, offset, lane}, sizeof(T),
                registers.at(source, lane, 8 * sizeof(T)));
  }
}

/// Returns the lanes that changed what was there.
template <typename T>
LaneMask scatter(const Registers& registers, const Instruction& instruction,
                 const Footprint& footprint, std::uint32_t element) {
  std::byte* data = footprint.region->data + element * sizeof(T);
  const Operand source = instruction.operand(element);
  // On a little-endian machine a lane's value starts with the bytes to store.
  const void* values = registers.words(source);
  const std::uint32_t stride = source.wide ? 8 : 4;
  LaneMask changed = 0;
  if (footprint.contiguous && instruction.memory.elements == 1 && stride == sizeof(T)) {
    data += footprint.lowest;
    for (std::size_t lane = 0; lane < kWarpSize; ++lane) {
      const bool same =
          read_element<T>(data, lane * sizeof(T)) == read_element<T>(values, lane * sizeof(T));
      changed |= kLaneBits[lane] & (same ? 0 : kAllLanes);
    }
    std::memcpy(data, values, kWarpSize * sizeof(T));
    return changed;
  }
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    const T value = read_element<T>(values, lane * stride);
    changed |= LaneMask{read_element<T>(data, footprint.offsets[lane]) != value} << lane;
    std::memcpy(data + footprint.offsets[lane], &value, sizeof value);
  }
  return changed;
}

template <typename T>
bool store(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  for_each_footprint(warp, instruction, lanes, [&](const Footprint& footprint) {
    const Region& region = *footprint.region;
    const bool was_written = region.marks.all_written();
    LaneMask unchanged = footprint.lanes;
    for (std::uint32_t element = 0; element < instruction.operands; ++element) {
      unchanged &= ~scatter<T>(warp.registers, instruction, footprint, element);
      mark_stored<T>(warp, instruction, footprint, element);
    }
    if (region.array.space == MemorySpace::global &&
        (unchanged != footprint.lanes || !was_written || !region.marks.all_written())) {
      warp.run.machine.launch_had_effect = true;
    }
    check_footprint(warp, instruction, footprint, unchanged);
    if (is_atomic(instruction.memory.race_class))
      order_through(warp, instruction.memory, footprint, true);
  });
  return true;
}

Step load_step(ptx::Type type) {
  const bool is_signed = ptx::is_signed(type);
  switch (ptx::size_of(type)) {
    case 1:
      return is_signed ? load<std::int8_t> : vectorised<load<std::uint8_t>>();
    case 2:
      return is_signed ? load<std::int16_t> : load<std::uint16_t>;
    case 4:
      return is_signed ? load<std::int32_t> : vectorised<load<std::uint32_t>>();
    default:
      return vectorised<load<std::uint64_t>>();
  }
}

Step store_step(ptx::Type type) {
  switch (ptx::size_of(type)) {
    case 1:
      return store<std::uint8_t>;
    case 2:
      return store<std::uint16_t>;
    case 4:
      return vectorised<store<std::uint32_t>>();
    default:
      return vectorised<store<std::uint64_t>>();
  }
}

/// The one to four operands that are loaded or stored.
std::span<const ptx::Operand> take_elements(Decoder& decoder, const ptx::Operand& data,
                                            ptx::Type type) {
  decoder.expect_operands(2);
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

}  // namespace

void decode_load(Decoder& decoder) {
  const ptx::Type type = decoder.take_type();
  const auto elements = take_elements(decoder, decoder.operand(0), type);
  if (decode_argument_load(decoder, elements, type)) return;
  Instruction instruction{
      .step = load_step(type),
      .memory = take_memory_form(decoder, AccessType::load, decoder.operand(1))};
  instruction.memory.element_bytes = ptx::size_of(type);
  instruction.memory.elements = elements.size();
  // NVIDIA's guide teaches a compare-and-swap loop that starts with a plain load.
  if (decoder.seeds_compare_and_swap(decoder.operand(0))) {
    instruction.memory.race_class = AccessClass::atomic_read;
  }
  for (const ptx::Operand& element : elements) {
    Decoder::add_destination(instruction, decoder.result_of_any_width(element, type), type);
  }
  const MemoryForm& form = instruction.memory;
  if (form.space == AddressSpace::shared && form.race_class == AccessClass::read &&
      form.element_bytes == sizeof(Word) && form.elements == 1 && !form.address.wide &&
      !instruction.operand(0).wide) {
    instruction.step = vectorised<load_shared_word>();
  }
  decoder.emit(instruction);
}

void decode_store(Decoder& decoder) {
  const ptx::Type type = decoder.take_type();
  const auto elements = take_elements(decoder, decoder.operand(1), type);
  Instruction instruction{
      .step = store_step(type),
      .memory = take_memory_form(decoder, AccessType::store, decoder.operand(0))};
  instruction.memory.element_bytes = ptx::size_of(type);
  instruction.memory.elements = elements.size();
  for (const ptx::Operand& element : elements) {
    Decoder::add_source(instruction, decoder.value(element, type), type);
  }
  decoder.emit(instruction);
}

}  // namespace workbook::sim
