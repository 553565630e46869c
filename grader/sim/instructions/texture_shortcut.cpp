// Most fetches name one texel in each lane, and give it as it is stored. Those are a plain load.
#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/arithmetic/float_format.hpp"
#include "sim/instructions/texture_object.hpp"

namespace workbook::sim {
namespace {

bool gives_texels_as_stored(const TextureForm& form, const TextureDescriptor& texture) {
  const TextureStorage& storage = texture.storage;
  const bool is_extended_by_zeros =
      storage.format.kind == TexelFormat::Kind::unsigned_integer && texture.filters == 0;
  return (storage.format.channel_bytes == 4 || is_extended_by_zeros) &&
         texture.normalised_values == 0 && storage.levels == 1 && !storage.is_cube() &&
         (texture.normalised_coordinates == 0 || form.integer_coordinates) && !form.gathered &&
         form.result != ptx::Type::f16 && form.result != ptx::Type::f16x2;
}

/// False if a lane lies between texels, or in the border.
bool find_whole_texels(const Warp& warp, const Instruction& instruction,
                       const TextureDescriptor& texture, std::size_t axis, std::uint32_t size,
                       LaneMask lanes, PerLane<std::uint32_t>& texels) {
  const Registers& registers = warp.state().registers;
  const Word* const coordinates = registers.words(instruction.sources()[kCoordinates + axis]);
  const Word* const offsets = registers.words(instruction.sources()[kTexelOffsets + axis]);
  LaneMask others = 0;
  if (instruction.as<TextureForm>().integer_coordinates) {
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
      texels[lane] = coordinates[lane] + offsets[lane];
      others |= texels[lane] >= size ? kLaneBits[lane] : 0;
    }
    return (others & lanes) == 0;
  }
  const bool filters = texture.filters != 0;
  const bool clamps = texture.address_modes[axis] != AddressMode::border;
  const float centre = filters ? 0.5F : 0, last = static_cast<float>(std::min(size, 1U << 20)) - 1;
  for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
    const float asked = std::bit_cast<float>(std::uint32_t{coordinates[lane]}) - centre;
    const float inside = asked > 0 ? (asked < last ? asked : last) : 0;
    const auto texel = static_cast<std::int32_t>(inside);
    texels[lane] = texel;
    const bool is_whole = (clamps | (inside == asked)) & (offsets[lane] == 0) &
                          (!filters | (static_cast<float>(texel) == inside));
    others |= is_whole ? 0 : kLaneBits[lane];
  }
  return (others & lanes) == 0;
}

/// The filter flushes subnormal numbers and has one NaN, even for a single texel.
void pass_through_filter(Warp& warp, Operand result, LaneMask lanes) {
  PerLane<std::uint32_t> filtered;
  LaneMask changed = 0;
  const Word* const loaded = warp.state().registers.words(result);
  for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
    using namespace arithmetic;
    filtered[lane] = to_bits(flushed(canonical(from_bits<f32>(loaded[lane]))));
    changed |= filtered[lane] != loaded[lane] ? kLaneBits[lane] : 0;
  }
  if ((changed & lanes) != 0)
    warp.write(result, changed & lanes, [&](std::uint32_t lane) { return filtered[lane]; });
}

}  // namespace

bool fetch_by_plain_load(Warp& warp, const Instruction& instruction,
                         const TextureDescriptor& texture, LaneMask lanes) {
  const auto& form = instruction.as<TextureForm>();
  if (warp.launch().device.fast_paths == FastPaths::off || !gives_texels_as_stored(form, texture))
    return false;
  const TextureStorage& storage = texture.storage;
  const TextureLevel& level = storage.base;
  const std::array<std::uint32_t, 3> sizes = {level.width, level.height, level.slices};
  std::array<PerLane<std::uint32_t>, 3> texels{};
  for (std::size_t axis = 0; axis < storage.sampled_axes(); ++axis) {
    if (!find_whole_texels(warp, instruction, texture, axis, sizes[axis], lanes, texels[axis]))
      return false;
  }
  const Word* const layers = warp.state().registers.words(instruction.sources()[kLayer]);
  PerLane<DevicePointer> addresses;
  for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
    const std::uint64_t layer = std::min<std::uint32_t>(layers[lane], texture.layers - 1);
    addresses[lane] = level.row(texels[1][lane], texture.first_layer + layer + texels[2][lane]) +
                      std::uint64_t{texels[0][lane]} * storage.format.bytes();
  }
  const auto results = instruction.operands().first(instruction.destinations);
  const std::size_t channels = storage.format.channels;
  access_texels(warp, instruction, load_of_texel(form, storage.format), results.first(channels),
                addresses, lanes);
  for (const Operand lacking : results.subspan(channels))
    warp.write(lacking, lanes, [](std::uint32_t) { return 0; });
  if (texture.filters != 0 && !form.integer_coordinates) {
    for (const Operand result : results.first(channels)) pass_through_filter(warp, result, lanes);
  }
  return true;
}

}  // namespace workbook::sim
