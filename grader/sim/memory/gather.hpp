// Moves the values of a footprint between memory and a register.
#pragma once

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "sim/base/fast_paths.hpp"
#include "sim/memory/footprint.hpp"

namespace workbook::sim {

template <typename T>
T read_element(const void* base, std::size_t offset) {
  T value;
  std::memcpy(&value, static_cast<const char*>(base) + offset, sizeof value);
  return value;
}

/// Lanes mostly read runs of neighbours, or all the same word, so eight are tried at once.
inline void gather_words(Word* to, const std::byte* data, const Footprint& footprint) {
  constexpr std::uint32_t kGroup = 8;
#pragma GCC unroll 4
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
      // In one piece: the next instruction would stall on a vector that was stored in halves.
      using Run [[gnu::vector_size(kGroup * sizeof(Word)), gnu::aligned(1), gnu::may_alias]] =
          std::uint32_t;
      *reinterpret_cast<Run*>(to + first) = *reinterpret_cast<const Run*>(data + offsets[0]);
    } else {
      for (std::uint32_t i = 0; i < kGroup; ++i)
        to[first + i] = read_element<std::uint32_t>(data, offsets[i]);
    }
  }
}

/// Loads one of the `elements` of each lane's vector.
template <typename T>
void gather(const Registers& registers, Operand to, const Footprint& footprint,
            std::uint32_t element, std::uint32_t elements, FastPaths fast_paths) {
  const std::byte* data = footprint.region->data + element * sizeof(T);
  if (footprint.contiguous && elements == 1) {
    write_register(registers, to, kAllLanes, [first = data + footprint.lowest](std::size_t lane) {
      return read_element<T>(first, lane * sizeof(T));
    });
  } else if (sizeof(T) == sizeof(Word) && !to.wide && footprint.lanes == kAllLanes &&
             fast_paths == FastPaths::on) {
    gather_words(registers.words(to), data, footprint);
  } else {
    write_register(registers, to, footprint.lanes,
                   [data, offsets = footprint.offsets.data()](std::uint32_t lane) {
                     return read_element<T>(data, offsets[lane]);
                   });
  }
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
