#include "sim/arithmetic/texel_filter.hpp"

#include <algorithm>
#include <cmath>

#include "sim/arithmetic/float_format.hpp"

namespace workbook::sim::arithmetic {
namespace {

/// One channel of a texture: what its stored bits stand for, and how they blend.
class TexelChannel {
 public:
  TexelChannel(const TextureDescriptor& texture, u32 channel)
      : texture_(texture),
        format_(texture.storage.format),
        channel_(channel),
        width_(8 * format_.channel_bytes),
        is_signed_(format_.kind == TexelFormat::Kind::signed_integer) {}

  u32 stored(const Tap& tap, const Texel& texel) const {
    return tap.address == Tap::kBorder ? border() : texel[channel_];
  }

  u32 unfiltered(u32 bits) const {
    if (!format_.is_integer()) return width_ == 32 ? bits : to_bits(from_half(bits));
    if (texture_.normalised_values == 0) return extend(bits, width_, is_signed_);
    return to_bits(static_cast<f32>(value_of(bits)));
  }

  u32 filtered(const Taps& taps, const Texel* texels) const {
    f64 sum = 0;
    for (u32 i = 0; i < taps.count; ++i)
      sum += taps[i].weight * value_of(stored(taps[i], texels[i]));
    sum /= kWholeWeight;
    if (format_.is_integer()) {
      const f64 steps = is_signed_ ? 32767 : 65535;
      return to_bits(static_cast<f32>(std::floor(sum * steps + 0.5) / steps));
    }
    return to_bits(width_ == 16 ? from_half(to_half(sum)) : canonical(static_cast<f32>(sum)));
  }

 private:
  f64 largest() const { return static_cast<f64>(low_bits(is_signed_ ? width_ - 1 : width_)); }

  f64 value_of(u32 bits) const {
    if (!format_.is_integer()) return width_ == 32 ? from_bits<f32>(bits) : from_half(bits);
    const f64 value =
        std::max(static_cast<f64>(extend(bits, width_, is_signed_)) / largest(), -1.0);
    if (texture_.srgb == 0 || width_ != 8 || is_signed_ || channel_ == 3) return value;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  }

  /// The border's colour, as a texel would store it.
  u32 border() const {
    if (texture_.storage.shape == TextureShape::linear_memory) return 0;
    const f32 colour = texture_.border[channel_];
    if (!format_.is_integer()) return width_ == 32 ? to_bits(colour) : to_half(colour);
    if (texture_.normalised_values == 0) return to_bits(colour);
    const f64 within = std::isnan(colour) ? 0 : std::clamp<f64>(colour, is_signed_ ? -1 : 0, 1);
    return static_cast<u32>(std::llround(within * largest()));
  }

  const TextureDescriptor& texture_;
  TexelFormat format_;
  u32 channel_, width_;
  bool is_signed_;
};

}  // namespace
}  // namespace workbook::sim::arithmetic

namespace workbook::sim {

Texel filter_texels(const TextureDescriptor& texture, const Taps& taps, const Texel* texels) {
  Texel result{};
  for (std::uint32_t i = 0; i < texture.storage.format.channels; ++i) {
    const arithmetic::TexelChannel channel(texture, i);
    result[i] = taps.count == 1 ? channel.unfiltered(channel.stored(taps[0], texels[0]))
                                : channel.filtered(taps, texels);
  }
  return result;
}

Texel gather_texels(const TextureDescriptor& texture, const Taps& taps, const Texel* texels,
                    std::uint32_t channel) {
  Texel result{};
  if (channel >= texture.storage.format.channels) return result;
  const arithmetic::TexelChannel gathered(texture, channel);
  for (std::uint32_t i = 0; i < result.size(); ++i)
    result[i] = gathered.unfiltered(gathered.stored(taps[i], texels[i]));
  return result;
}

}  // namespace workbook::sim
