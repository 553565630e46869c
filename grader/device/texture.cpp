#include "device/texture.hpp"

#include <bit>

namespace workbook {

bool TexelFormat::is_valid() const {
  const auto is_1_2_or_4 = [](std::uint8_t count) {
    return std::has_single_bit(count) && count < 8;
  };
  return kind <= Kind::floating && is_1_2_or_4(channel_bytes) && is_1_2_or_4(channels) &&
         (is_integer() || channel_bytes > 1);
}

std::string TexelFormat::name() const {
  std::string name = channel_bytes == 1 ? "char" : channel_bytes == 2 ? "short" : "int";
  if (kind == Kind::floating) name = channel_bytes == 2 ? "half" : "float";
  if (kind == Kind::unsigned_integer) name.insert(0, channels == 1 ? "unsigned " : "u");
  return channels == 1 ? name : name + std::to_string(channels);
}

const char* name_of(TextureShape shape) {
  constexpr const char* kNames[] = {
      "1D", "2D", "3D", "1D layered", "2D layered", "cubemap", "layered cubemap", "linear"};
  return kNames[static_cast<std::size_t>(shape)];
}

std::array<std::uint32_t, 3> TextureStorage::extent() const {
  using enum TextureShape;
  const bool is_line = shape == line || shape == linear_memory;
  return {base.width, is_line || shape == layered_lines ? 0 : base.height,
          is_line || shape == plane ? 0 : base.slices};
}

const char* name_of(TextureDescriptor::Tag tag) {
  return tag == TextureDescriptor::Tag::texture ? "texture object" : "surface object";
}

bool TextureDescriptor::is_valid() const {
  const auto is_size = [](std::uint32_t size) { return size >= 1 && size <= 1U << 28; };
  const TextureLevel& base = storage.base;
  return storage.format.is_valid() && storage.shape <= TextureShape::linear_memory &&
         storage.levels >= 1 && storage.levels <= TextureStorage::kMostLevels &&
         (is_size(base.width) || storage.shape == TextureShape::linear_memory) &&
         is_size(base.height) && is_size(base.slices) && is_size(layers) &&
         std::ranges::all_of(address_modes,
                             [](AddressMode mode) { return mode <= AddressMode::border; });
}

}  // namespace workbook
