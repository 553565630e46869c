// The structs that the calls for arrays and textures take, as the program lays them out.
#pragma once

#include <cstdint>

#include "device/texture.hpp"
#include "runtime/protocol.hpp"
#include "runtime/server/timeline.hpp"

namespace workbook::runtime {

/// A cudaChannelFormatDesc.
struct ChannelDesc {
  std::int32_t bits[4] = {};
  std::int32_t kind = 0;

  /// Throws CallFailure.
  TexelFormat format() const;
  /// Whether the format itself says that its integers stand for fractions.
  bool is_normalised() const;
};

/// A cudaResourceDesc, as far as CUDA 12 and 13 agree.
struct ResourceDesc {
  enum class Type : std::int32_t { array, mipmapped_array, linear, pitched };

  Type type = Type::array;
  std::uint32_t padding = 0;
  Handle source = 0;  ///< An array, or the start of the memory.
  ChannelDesc channels;
  std::uint32_t more_padding = 0;
  std::uint64_t width = 0;  ///< In bytes for linear memory, and in texels for pitched memory.
  std::uint64_t height = 0, pitch = 0;
};
static_assert(sizeof(ResourceDesc) == 64);

/// A cudaTextureDesc.
struct TextureDesc {
  std::uint32_t address_modes[3] = {};
  std::uint32_t filter_mode = 0, read_mode = 0, srgb = 0;
  float border[4] = {};
  std::uint32_t normalised_coordinates = 0, anisotropy = 0, mipmap_filter_mode = 0;
  float level_bias = 0, least_level = 0, most_level = 0;
  std::uint32_t exact_level_blend = 0, seamless = 0;
};
static_assert(sizeof(TextureDesc) == 72);

/// A cudaResourceViewDesc, as far as CUDA 12 and 13 agree.
struct ResourceViewDesc {
  std::uint32_t format_code = 0, padding = 0;
  std::uint64_t width = 0, height = 0, depth = 0;
  std::uint32_t first_level = 0, last_level = 0, first_layer = 0, last_layer = 0;

  /// Throws CallFailure.
  TexelFormat format() const;
};

}  // namespace workbook::runtime
