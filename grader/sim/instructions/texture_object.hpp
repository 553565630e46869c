// What the instructions on textures and surfaces share: their operands, the object that a handle
// names, and the plain loads and stores by which they reach its texels.
#pragma once

#include <optional>
#include <span>

#include "device/texture.hpp"
#include "sim/execution/warp.hpp"
#include "sim/instructions/families.hpp"

namespace workbook::sim {

/// The sources that each of these instructions starts with. An axis that it lacks is 0.
enum TextureSource : std::uint8_t { kObject, kLayer, kCoordinates, kOwnSources = kCoordinates + 3 };

/// The further sources of a fetch. Each channel of a texel is loaded into a scratch register.
enum FetchSource : std::uint8_t {
  kLevelOfDetail = kOwnSources,
  kGradientX,
  kGradientY = kGradientX + 3,
  kTexelOffsets = kGradientY + 3,
  kChannels = kTexelOffsets + 3,
};

/// Takes the geometry.
TextureShape take_texture_shape(Decoder& decoder);
/// Adds a vector of `count` values, less any padding, and zeros to make three.
void add_axes(Decoder& decoder, Instruction& instruction, std::span<const ptx::Operand> values,
              std::size_t count, ptx::Type type);
/// Adds the sources up to kOwnSources, from `[object, {layer, coordinates}]`.
void add_texture_address(Decoder& decoder, Instruction& instruction, const ptx::Operand& address,
                         TextureShape shape, ptx::Type coordinate);
/// The members of a vector, or the one operand.
std::span<const ptx::Operand> members_of(const ptx::Operand& operand);
/// How many coordinates a geometry has, beside its layer.
std::size_t axes_of(TextureShape shape);

/// The object that `lanes` all name. Nothing, a finding, and zeros for results, if there is none.
std::optional<TextureDescriptor> find_object(Warp& warp, const Instruction& instruction,
                                             LaneMask lanes, TextureDescriptor::Tag tag);

/// Calls `visit(object, lanes)` for each object that some of `lanes` name.
template <typename Visit>
void for_each_object(Warp& warp, const Instruction& instruction, LaneMask lanes,
                     TextureDescriptor::Tag tag, const Visit& visit) {
  const Operand handle = instruction.sources()[kObject];
  while (lanes != 0) {
    const LaneMask same =
        lanes_matching(lanes, [&](std::uint32_t lane) { return warp.read(handle, lane); });
    if (const auto object = find_object(warp, instruction, same, tag)) visit(*object, same);
    lanes &= ~same;
  }
}

/// False, a finding, and zeros for results, if the instruction's geometry cannot reach the object.
bool check_shape(Warp& warp, const Instruction& instruction, LaneMask lanes,
                 const TextureDescriptor& object);

void give_zeros(Warp& warp, const Instruction& instruction, LaneMask lanes);

/// Makes a checked load to `data`, or a store of it, on behalf of `instruction`, whose last
/// operand is a scratch register for the addresses.
void access_texels(Warp& warp, const Instruction& instruction, const MemoryForm& form,
                   std::span<const Operand> data, const PerLane<DevicePointer>& addresses,
                   LaneMask lanes);

inline MemoryForm load_of_texel(const TextureForm& fetch, TexelFormat format) {
  MemoryForm load = fetch.memory;
  load.element_bytes = format.channel_bytes;
  load.elements = format.channels;
  return load;
}

/// The shortcut for a fetch. False, with nothing done, where it does not apply.
bool fetch_by_plain_load(Warp& warp, const Instruction& instruction,
                         const TextureDescriptor& texture, LaneMask lanes);

}  // namespace workbook::sim
