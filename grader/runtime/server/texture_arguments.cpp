#include "runtime/server/texture_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/server/call_failure.hpp"

namespace workbook::runtime {
namespace {

// Of cudaChannelFormatKind. The normalised kinds are unsigned and then signed.
constexpr std::int32_t kNoChannelKind = 3, kFirstNormalisedKind = 5,
                       kFirstSignedNormalisedKind = 11, kLastNormalisedKind = 16,
                       kLastChannelKind = 31;

CallFailure unsupported_texels() {
  return not_supported("compressed, packed and planar texels are not supported");
}

}  // namespace

bool ChannelDesc::is_normalised() const {
  return kind >= kFirstNormalisedKind && kind <= kLastNormalisedKind;
}

TexelFormat ChannelDesc::format() const {
  using Kind = TexelFormat::Kind;
  if (kind > kNoChannelKind && kind <= kLastChannelKind && !is_normalised())
    throw unsupported_texels();
  const auto channels = std::ranges::find(bits, 0) - bits;
  TexelFormat format{static_cast<Kind>(kind), static_cast<std::uint8_t>(bits[0] / 8),
                     static_cast<std::uint8_t>(channels)};
  if (is_normalised()) {
    const int size = (kind - kFirstNormalisedKind) % 6;
    format = {kind < kFirstSignedNormalisedKind ? Kind::unsigned_integer : Kind::signed_integer,
              static_cast<std::uint8_t>(1 + size / 3), static_cast<std::uint8_t>(1 << size % 3)};
  }
  bool fits = format.is_valid() && kind >= 0 && kind <= kLastNormalisedKind;
  for (int i = 0; i < 4; ++i)
    fits &= bits[i] == (i < format.channels ? 8 * format.channel_bytes : 0);
  if (fits) return format;
  throw CallFailure{
      cudaErrorInvalidChannelDescriptor,
      fmt::format("no format of kind {} has channels of {}, {}, {} and {} bits", kind, bits[0],
                  bits[1], bits[2], bits[3]),
      channels == 3
          ? "There are no texels of three channels. Pad them to four, as in float4 or uchar4."
          : "A texel has 1, 2 or 4 equal channels: integers of 8, 16 or 32 bits, or floats of 16 "
            "or 32. Sizes are in bits. Store a double as an int2."};
}

// cudaResourceViewFormat lists each kind and size with 1, 2 and 4 channels.
TexelFormat ResourceViewDesc::format() const {
  using enum TexelFormat::Kind;
  constexpr TexelFormat kChannels[] = {
      {unsigned_integer, 1}, {signed_integer, 1}, {unsigned_integer, 2}, {signed_integer, 2},
      {unsigned_integer, 4}, {signed_integer, 4}, {floating, 2},         {floating, 4}};
  constexpr std::uint32_t kLastCompressed = 0x22;
  if (format_code == 0 || format_code > kLastCompressed)
    throw CallFailure{cudaErrorInvalidValue, "the view's format is not one of texels"};
  if (format_code > 3 * std::size(kChannels)) throw unsupported_texels();
  TexelFormat format = kChannels[(format_code - 1) / 3];
  format.channels = 1 << (format_code - 1) % 3;
  return format;
}

}  // namespace workbook::runtime
