// What a fetch gives for the texels that it has read.
#pragma once

#include <array>
#include <cstdint>

#include "sim/arithmetic/texel_choice.hpp"

namespace workbook::sim {

/// The bits of four channels: as they are stored, or as a fetch gives them.
using Texel = std::array<std::uint32_t, 4>;

/// `texels` has one for each tap. Those of the border, and channels that the format lacks, are not
/// looked at.
Texel filter_texels(const TextureDescriptor& texture, const Taps& taps, const Texel* texels);
/// One channel of each of four taps.
Texel gather_texels(const TextureDescriptor& texture, const Taps& taps, const Texel* texels,
                    std::uint32_t channel);

}  // namespace workbook::sim
