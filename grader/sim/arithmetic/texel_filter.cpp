#include "sim/arithmetic/texel_filter.hpp"

#include <algorithm>
#include <cmath>

#include "sim/arithmetic/float_format.hpp"

namespace workbook::sim::arithmetic {
namespace {

/// The half that each sRGB byte stands for, as measured on a GPU. The formula is within 0.6% of it.
constexpr std::array<u16, 256> kFromSrgb = {
    0x0000, 0x0d00, 0x1100, 0x1380, 0x1500, 0x1640, 0x1780, 0x1860, 0x1900, 0x19a0, 0x1a40, 0x1ae0,
    0x1b80, 0x1c20, 0x1c80, 0x1ce0, 0x1d50, 0x1dc0, 0x1e30, 0x1eb0, 0x1f30, 0x1fb0, 0x2018, 0x2060,
    0x20b0, 0x20f8, 0x2148, 0x21a0, 0x21f0, 0x2248, 0x22a8, 0x2300, 0x2360, 0x23d0, 0x2418, 0x2450,
    0x2488, 0x24c0, 0x24f8, 0x2530, 0x2570, 0x25b0, 0x25f0, 0x2630, 0x2670, 0x26b8, 0x2700, 0x2748,
    0x2790, 0x27e0, 0x2818, 0x2840, 0x2868, 0x2890, 0x28b8, 0x28e0, 0x2910, 0x2940, 0x2968, 0x2998,
    0x29c8, 0x29f8, 0x2a28, 0x2a60, 0x2a90, 0x2ac0, 0x2b00, 0x2b30, 0x2b60, 0x2ba0, 0x2bd0, 0x2c08,
    0x2c28, 0x2c40, 0x2c60, 0x2c80, 0x2ca0, 0x2cc0, 0x2ce0, 0x2d00, 0x2d20, 0x2d48, 0x2d68, 0x2d88,
    0x2db0, 0x2dd0, 0x2df8, 0x2e18, 0x2e40, 0x2e68, 0x2e88, 0x2eb0, 0x2ed8, 0x2f00, 0x2f28, 0x2f50,
    0x2f80, 0x2fa0, 0x2fd0, 0x3000, 0x3010, 0x3028, 0x3040, 0x3058, 0x3070, 0x3088, 0x30a0, 0x30b8,
    0x30d0, 0x30e8, 0x3100, 0x3118, 0x3130, 0x3148, 0x3160, 0x3180, 0x3198, 0x31b0, 0x31d0, 0x31e8,
    0x3200, 0x3220, 0x3238, 0x3258, 0x3270, 0x3290, 0x32b0, 0x32c8, 0x32e8, 0x3308, 0x3328, 0x3340,
    0x3360, 0x3380, 0x33a0, 0x33c0, 0x33e0, 0x3400, 0x3410, 0x3420, 0x3430, 0x3440, 0x3450, 0x3468,
    0x3478, 0x3488, 0x3498, 0x34a8, 0x34c0, 0x34d0, 0x34e0, 0x34f0, 0x3508, 0x3518, 0x3528, 0x3540,
    0x3550, 0x3568, 0x3578, 0x3590, 0x35a0, 0x35b0, 0x35c8, 0x35e0, 0x35f0, 0x3608, 0x3618, 0x3630,
    0x3640, 0x3658, 0x3670, 0x3688, 0x3698, 0x36b0, 0x36c8, 0x36d8, 0x36f0, 0x3708, 0x3720, 0x3738,
    0x3750, 0x3768, 0x3780, 0x3790, 0x37b0, 0x37c0, 0x37e0, 0x37f0, 0x3808, 0x3810, 0x3820, 0x3828,
    0x3838, 0x3848, 0x3850, 0x3860, 0x3868, 0x3878, 0x3888, 0x3890, 0x38a0, 0x38b0, 0x38b8, 0x38c8,
    0x38d8, 0x38e0, 0x38f0, 0x3900, 0x3908, 0x3918, 0x3928, 0x3938, 0x3948, 0x3950, 0x3960, 0x3970,
    0x3980, 0x3990, 0x3998, 0x39a8, 0x39b8, 0x39c8, 0x39d8, 0x39e8, 0x39f8, 0x3a08, 0x3a18, 0x3a28,
    0x3a38, 0x3a48, 0x3a58, 0x3a68, 0x3a78, 0x3a88, 0x3a98, 0x3aa8, 0x3ab8, 0x3ac8, 0x3ad8, 0x3ae8,
    0x3af8, 0x3b08, 0x3b18, 0x3b28, 0x3b40, 0x3b50, 0x3b60, 0x3b70, 0x3b80, 0x3b90, 0x3ba0, 0x3bb0,
    0x3bd0, 0x3be0, 0x3bf0, 0x3c00};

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
    if (holds_floats()) return width_ == 32 ? bits : widened(bits);
    const s64 value = extend(bits, width_, is_signed_);
    if (texture_.normalised_values == 0) return value;
    return to_bits(std::max(static_cast<f32>(value) / largest(), -1.0F));
  }

  u32 filtered(const Taps& taps, const Texel* texels) const {
    return holds_floats() ? blend_floats(taps, texels) : to_bits(blend_integers(taps, texels));
  }

 private:
  /// Unlike cvt, this keeps the bits of a NaN.
  static u32 widened(u32 half) {
    const f32 value = from_half(half);
    return std::isnan(value) ? (half & 0x8000) << 16 | 0x7f800000 | (half & 0x3ff) << 13
                             : to_bits(value);
  }

  f32 largest() const { return static_cast<f32>(low_bits(is_signed_ ? width_ - 1 : width_)); }
  bool holds_floats() const { return !format_.is_integer() || is_srgb(); }

  /// The last of two or four channels is an alpha.
  bool is_srgb() const {
    return texture_.srgb != 0 && texture_.normalised_values != 0 && width_ == 8 && !is_signed_ &&
           (channel_ == 0 || channel_ + 1 < format_.channels);
  }

  u32 stored(const Tap& tap, const Texel& texel) const {
    const u32 bits = tap.address == Tap::kBorder ? border() : texel[channel_];
    return is_srgb() ? kFromSrgb[bits % kFromSrgb.size()] : bits;
  }

  /// The border's colour, as a texel would store it.
  u32 border() const {
    const f32 colour = texture_.border[channel_];
    if (width_ == 32 || !texture_.gives_floats()) return to_bits(colour);
    if (!format_.is_integer()) return to_half(colour, Rounding::toward_zero);
    const f32 within = std::isnan(colour) ? 0 : std::clamp<f32>(colour, is_signed_ ? -1 : 0, 1);
    if (!is_srgb()) return static_cast<u32>(std::lrint(within * largest()));
    const auto distance = [within](u16 half) { return std::fabs(from_half(half) - within); };
    return std::ranges::min_element(kFromSrgb, {}, distance) - kFromSrgb.begin();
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
