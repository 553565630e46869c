// Which texels a fetch reads, and the weight of each.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "device/texture.hpp"

namespace workbook::sim {

/// Where a fetch looks.
struct TexturePoint {
  std::array<float, 3> coordinates{};
  std::array<std::int32_t, 3> offsets{};  ///< In texels.
  std::uint32_t layer = 0;
  std::optional<float> level;  ///< Of detail, if the fetch gives one.
  bool by_index = false;       ///< The offsets alone name a texel, and nothing is filtered.
};

/// Weights have 8 bits of fraction.
constexpr std::int32_t kWholeWeight = 256;

struct Tap {
  static constexpr DevicePointer kBorder = 0;

  DevicePointer address;
  std::int32_t weight;
  std::uint32_t plane;  ///< Taps of one slice of one level have the same, and follow each other.
};

/// At least one, and none of no weight. Two levels of a volume have the most.
struct Taps {
  static constexpr std::uint32_t kMost = 16;

  std::uint32_t count;
  bool filtered;  ///< They go through the filter, even if there is only one.
  std::array<Tap, kMost> taps;

  const Tap& operator[](std::uint32_t index) const { return taps[index]; }
};

void choose_texels(const TextureDescriptor& texture, const TexturePoint& point, Taps& taps);
/// The four that a linear filter would blend, in the order of tld4's results.
void choose_gathered_texels(const TextureDescriptor& texture, const TexturePoint& point,
                            Taps& taps);

/// The level at which the longest side or diagonal of a pixel spans one texel.
float level_for_gradients(const TextureDescriptor& texture, std::array<float, 3> along_x,
                          std::array<float, 3> along_y);

}  // namespace workbook::sim
