// Moves the values of a footprint between memory and a register.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "sim/memory/footprint.hpp"

namespace workbook::sim {

template <typename T>
T read_element(const void* base, std::size_t offset) {
  T value;
  std::memcpy(&value, static_cast<const char*>(base) + offset, sizeof value);
  return value;
}

/// Lanes mostly read runs of neighbours, or all the same word, so eight are taken at once.
inline void gather_words(Word* to, const std::byte* data, const Footprint& footprint) {
  constexpr std::uint32_t kGroup = AccessShape::kGroupLanes;
  // In one piece: the next instruction would stall on a vector that was stored in parts.
  using Words [[gnu::vector_size(kGroup * sizeof(Word)), gnu::aligned(1), gnu::may_alias]] =
      std::uint32_t;
  const AccessShape& shape = *footprint.shape;
#pragma GCC unroll 4
  for (std::uint32_t first = 0; first < kWarpSize; first += kGroup) {
    const auto word = [&](std::uint32_t lane) {
      return read_element<std::uint32_t>(data, footprint.offsets[first + lane]);
    };
    Words* const group = reinterpret_cast<Words*>(to + first);
    const AccessShape::Group kind = shape.groups[first / kGroup];
    if (kind == AccessShape::Group::together) {
      *group = Words{} + word(0);
    } else if (kind == AccessShape::Group::adjacent) {
      *group = *reinterpret_cast<const Words*>(data + footprint.offsets[first]);
    } else {
      *group = Words{word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)};
    }
  }
}

/// Loads one of the `elements` of each lane's vector.
template <typename T>
void gather(const Registers& registers, Operand to, const Footprint& footprint,
            std::uint32_t element, std::uint32_t elements) {
  const std::byte* data = footprint.region->data + element * sizeof(T);
  if (footprint.contiguous && elements == 1) {
    write_register(registers, to, kAllLanes, [first = data + footprint.lowest](std::size_t lane) {
      return read_element<T>(first, lane * sizeof(T));
    });
  } else if (sizeof(T) == sizeof(Word) && !to.wide && footprint.lanes == kAllLanes &&
             footprint.shape != nullptr) {
    gather_words(registers.words(to), data, footprint);
  } else {
    write_register(registers, to, footprint.lanes,
                   [data, offsets = footprint.offsets.data()](std::uint32_t lane) {
                     return read_element<T>(data, offsets[lane]);
                   });
  }
}

/// Whether `scatter` would change nothing.
template <typename T>
bool is_stored_already(const Registers& registers, Operand source, const Footprint& footprint,
                       std::uint32_t element, std::uint32_t elements) {
  const std::byte* data = footprint.region->data + element * sizeof(T);
  const void* values = registers.words(source);
  const std::uint32_t stride = source.wide ? 8 : 4;
  if (footprint.contiguous && elements == 1 && stride == sizeof(T)) {
    T differences = 0;
    for (std::size_t lane = 0; lane < kWarpSize; ++lane) {
      differences |= read_element<T>(data + footprint.lowest, lane * sizeof(T)) ^
                     read_element<T>(values, lane * sizeof(T));
    }
    return differences == 0;
  }
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    if (read_element<T>(data, footprint.offsets[lane]) != read_element<T>(values, lane * stride))
      return false;
  }
  return true;
}

/// Stores one of the `elements` of each lane's vector. Returns the lanes that changed memory.
template <typename T>
LaneMask scatter(const Registers& registers, Operand source, const Footprint& footprint,
                 std::uint32_t element, std::uint32_t elements, std::uint32_t lane_order) {
  std::byte* data = footprint.region->data + element * sizeof(T);
  // On a little-endian machine a lane's value starts with the bytes to store.
  const void* values = registers.words(source);
  const std::uint32_t stride = source.wide ? 8 : 4;
  LaneMask changed = 0;
  if (footprint.contiguous && elements == 1 && stride == sizeof(T)) {
    data += footprint.lowest;
    for (std::size_t lane = 0; lane < kWarpSize; ++lane) {
      const bool same =
          read_element<T>(data, lane * sizeof(T)) == read_element<T>(values, lane * sizeof(T));
      changed |= kLaneBits[lane] & (same ? 0 : kAllLanes);
    }
    std::memcpy(data, values, kWarpSize * sizeof(T));
    return changed;
  }
  for_each_lane_in_order(footprint.lanes, lane_order, [&](std::uint32_t lane) {
    const T value = read_element<T>(values, lane * stride);
    changed |= LaneMask{read_element<T>(data, footprint.offsets[lane]) != value} << lane;
    std::memcpy(data + footprint.offsets[lane], &value, sizeof value);
  });
  return changed;
}

template <typename T>
bool is_all_defined(const Footprint& footprint, std::uint32_t element) {
  const Definedness& defined = footprint.region->defined;
  if (defined.all_defined()) return true;
  if (defined.view() == nullptr) return false;
  using Bits = std::make_unsigned_t<T>;
  const OriginTag* view = defined.view() + element * sizeof(T);
  auto all = static_cast<Bits>(~Bits{0});
  if (footprint.contiguous && footprint.highest - footprint.lowest == (kWarpSize - 1) * sizeof(T)) {
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
      all &= read_element<Bits>(view + footprint.lowest, lane * sizeof(T));
    }
  } else {
    for (const std::uint32_t lane : EachLane{footprint.lanes}) {
      all &= read_element<Bits>(view, footprint.offsets[lane]);
    }
  }
  return all == static_cast<Bits>(~Bits{0});
}

}  // namespace workbook::sim
