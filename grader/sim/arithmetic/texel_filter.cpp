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

  u32 unfiltered(const Tap& tap, const Texel& texel) const {
    const u32 bits = stored(tap, texel);
    if (!format_.is_integer()) return width_ == 32 ? bits : widened(bits);
    if (texture_.normalised_values == 0) return extend(bits, width_, is_signed_);
    return to_bits(static_cast<f32>(fraction_of(tap, texel)));
  }

  u32 filtered(const Taps& taps, const Texel* texels) const {
    if (!format_.is_integer()) return blend_floats(taps, texels);
    if (!is_srgb()) return to_bits(blend_integers(taps, texels));
    f64 sum = 0;
    for (u32 i = 0; i < taps.count; ++i) sum += taps[i].weight * fraction_of(taps[i], texels[i]);
    return to_bits(static_cast<f32>(sum / kWholeWeight));
  }

 private:
  /// Unlike cvt, this keeps the bits of a NaN.
  static u32 widened(u32 half) {
    const f32 value = from_half(half);
    return std::isnan(value) ? (half & 0x8000) << 16 | 0x7f800000 | (half & 0x3ff) << 13
                             : to_bits(value);
  }

  f64 largest() const { return static_cast<f64>(low_bits(is_signed_ ? width_ - 1 : width_)); }
  bool is_srgb() const { return texture_.srgb != 0 && width_ == 8 && !is_signed_ && channel_ != 3; }

  u32 stored(const Tap& tap, const Texel& texel) const {
    return tap.address == Tap::kBorder ? border() : texel[channel_];
  }

  /// The border's colour, as a texel would store it.
  u32 border() const {
    const f32 colour = texture_.border[channel_];
    if (width_ == 32 || !texture_.gives_floats()) return to_bits(colour);
    if (!format_.is_integer()) return to_half(colour, Rounding::toward_zero);
    const f32 within = std::isnan(colour) ? 0 : std::clamp<f32>(colour, is_signed_ ? -1 : 0, 1);
    return static_cast<u32>(std::lrint(within * static_cast<f32>(largest())));
  }

  f64 fraction_of(const Tap& tap, const Texel& texel) const {
    const f64 value = std::max(
        static_cast<f64>(extend(stored(tap, texel), width_, is_signed_)) / largest(), -1.0);
    if (!is_srgb() || tap.address == Tap::kBorder) return value;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  }

  /// The result has 16 bits, whatever the texels have.
  f32 blend_integers(const Taps& taps, const Texel* texels) const {
    s64 sum = 0;
    for (u32 i = 0; i < taps.count; ++i)
      sum += taps[i].weight * extend(stored(taps[i], texels[i]), width_, is_signed_);
    const s64 result = width_ != 8  ? (sum + 128) >> 8
                       : is_signed_ ? sum + ((257 * (sum >> 4) + 1024) >> 11)
                                    : (257 * sum + 128) >> 8;
    return std::max(static_cast<f32>(result) / (is_signed_ ? 32767.0F : 65535.0F), -1.0F);
  }

  /// The texels of a plane are cut to four bits more than the largest of them has. Their sum is
  /// exact, and is rounded to the texels' own format, with ties away from zero.
  u32 blend_floats(const Taps& taps, const Texel* texels) const {
    const FloatFormat format = width_ == 32 ? kSingleFormat : kHalfFormat;
    std::array<f64, Taps::kMost> values;
    for (u32 i = 0; i < taps.count; ++i) {
      const u32 bits = stored(taps[i], texels[i]);
      values[i] = width_ == 32 ? flushed(from_bits<f32>(bits)) : from_half(bits);
    }
    f64 sum = -0.0;
    for (u32 first = 0, end = 0; first < taps.count; first = end) {
      f64 most = 0;
      for (; end < taps.count && taps[end].plane == taps[first].plane; ++end)
        most = std::max(most, std::fabs(values[end]));
      const f64 unit = last_place(most, format) / 16;
      for (u32 i = first; i < end; ++i)
        sum +=
            taps[i].weight * (std::isinf(most) ? values[i] : std::trunc(values[i] / unit) * unit);
    }
    sum /= kWholeWeight;
    if (std::isfinite(sum)) {
      const f64 unit = last_place(sum, format);
      sum = std::round(sum / unit) * unit;
    }
    return width_ == 32 ? to_bits(flushed(canonical(static_cast<f32>(sum))))
                        : widened(to_half(sum));
  }

  /// What the last bit of `value` is worth in `format`.
  static f64 last_place(f64 value, FloatFormat format) {
    const s64 exponent = static_cast<s64>(to_bits(std::fabs(value)) >> kDoubleFormat.fraction_bits);
    const s64 least = kDoubleFormat.bias() + 1 - format.bias();
    return from_bits<f64>((std::max(exponent, least) - format.fraction_bits)
                          << kDoubleFormat.fraction_bits);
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
    result[i] =
        taps.filtered ? channel.filtered(taps, texels) : channel.unfiltered(taps[0], texels[0]);
  }
  return result;
}

Texel gather_texels(const TextureDescriptor& texture, const Taps& taps, const Texel* texels,
                    std::uint32_t channel) {
  Texel result{};
  if (channel >= texture.storage.format.channels) return result;
  const arithmetic::TexelChannel gathered(texture, channel);
  for (std::uint32_t i = 0; i < result.size(); ++i)
    result[i] = gathered.unfiltered(taps[i], texels[i]);
  return result;
}

}  // namespace workbook::sim
