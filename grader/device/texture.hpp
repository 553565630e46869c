// What the runtime tells the simulator of a texture or surface object. The object is the address
// of a TextureDescriptor in device memory, and its texels lie in an ordinary allocation.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

#include "device/probe.hpp"

namespace workbook {

struct TexelFormat {
  /// As cudaChannelFormatKind numbers them.
  enum class Kind : std::uint8_t { signed_integer, unsigned_integer, floating };

  Kind kind = Kind::floating;
  std::uint8_t channel_bytes = 4, channels = 1;

  std::uint32_t bytes() const { return std::uint32_t{channel_bytes} * channels; }
  bool is_integer() const { return kind != Kind::floating; }
  bool is_valid() const;
  /// As CUDA's types are spelled, such as "uchar4".
  std::string name() const;
};

enum class TextureShape : std::uint8_t {
  line,
  plane,
  volume,
  layered_lines,
  layered_planes,
  cube,
  layered_cubes,
  linear_memory,
};

/// Such as "2D layered".
const char* name_of(TextureShape shape);

/// One level of detail: slices of rows of texels. A layer, or a face of a cube, is a slice.
struct TextureLevel {
  DevicePointer start = 0;
  std::uint32_t width = 1, height = 1, slices = 1;
  std::uint32_t pitch = 0;

  std::uint64_t slice_bytes() const { return std::uint64_t{pitch} * height; }
  DevicePointer row(std::uint64_t y, std::uint64_t slice) const {
    return start + slice * slice_bytes() + y * pitch;
  }
  DevicePointer end() const { return row(0, slices); }
};

/// Rows of an array are padded, so that the widest surface access is aligned in each.
constexpr std::uint32_t array_pitch(std::uint32_t row_bytes) { return (row_bytes + 15) / 16 * 16; }

/// A chain of levels, each half the size of the one before, and stored straight after it.
struct TextureStorage {
  static constexpr std::uint8_t kMostLevels = 18;

  TextureLevel base;
  TexelFormat format;
  TextureShape shape = TextureShape::line;
  std::uint8_t levels = 1;
  std::uint8_t spare[3] = {};

  TextureLevel level(std::uint32_t number) const {
    const auto halved = [](std::uint32_t size) { return std::max(size / 2, 1U); };
    TextureLevel next = base;
    for (; number > 0; --number) {
      next = {next.end(), halved(next.width), halved(next.height),
              shape == TextureShape::volume ? halved(next.slices) : next.slices,
              array_pitch(halved(next.width) * format.bytes())};
    }
    return next;
  }
  bool is_cube() const {
    return shape == TextureShape::cube || shape == TextureShape::layered_cubes;
  }
  bool is_layered() const {
    return shape == TextureShape::layered_lines || shape == TextureShape::layered_planes ||
           shape == TextureShape::layered_cubes;
  }
  /// As CUDA gives it, with 0 along an axis that the shape lacks.
  std::array<std::uint32_t, 3> extent() const;
  /// A 1D texture is a 2D one of one row, and so is filtered with the border above it.
  std::size_t sampled_axes() const {
    if (shape == TextureShape::layered_lines || shape == TextureShape::linear_memory) return 1;
    return shape == TextureShape::volume ? 3 : 2;
  }
  std::uint32_t slices_per_layer() const { return is_cube() ? 6 : 1; }
};

/// As cudaTextureAddressMode numbers them.
enum class AddressMode : std::uint8_t { wrap, clamp, mirror, border };

/// A kernel can write any bytes here, so flags are not bools, and `is_valid` comes before any use.
struct TextureDescriptor {
  enum class Tag : std::uint64_t {
    texture = 0x6572'7574'7865'7421,
    surface = 0x6563'6166'7275'7321
  };

  Tag tag = Tag::texture;
  TextureStorage storage;
  std::uint32_t first_layer = 0, layers = 1;
  AddressMode address_modes[3] = {};
  std::uint8_t normalised_coordinates = 0;
  std::uint8_t normalised_values = 0;  ///< Integers are read as floats of up to 1.
  std::uint8_t filters = 0, blends_levels = 0;
  std::uint8_t srgb = 0, seamless = 0, anisotropic = 0;
  std::uint8_t spare[2] = {};
  float border[4] = {};
  float level_bias = 0, least_level = 0, most_level = 0;

  bool gives_floats() const { return !storage.format.is_integer() || normalised_values != 0; }
  bool is_valid() const;
};
static_assert(sizeof(TextureDescriptor) == 88, "padding would show a program the grader's memory");

/// "texture object" or "surface object", which is also the name of its allocation.
const char* name_of(TextureDescriptor::Tag tag);

}  // namespace workbook
