#include "operands.hpp"

#include <algorithm>
#include <iterator>
#include <random>

#include "sim/arithmetic/float_format.hpp"

namespace workbook::testing {
namespace {

using ptx::Type;
using sim::arithmetic::FloatFormat;
using sim::arithmetic::low_bits;
using Random = std::mt19937_64;
using Values = std::vector<std::uint64_t>;

constexpr std::size_t kEdges = 40;

/// Shift counts about each width, and the ends of each range that a result may saturate to.
Values integer_edges(unsigned width) {
  const std::uint64_t sign = std::uint64_t{1} << (width - 1);
  Values edges = {0,        1,        2,          3,          7,          8,
                  15,       16,       17,         24,         31,         32,
                  33,       63,       64,         65,         127,        128,
                  255,      256,      0x7fff,     0x8000,     0xffff,     0x10000,
                  0x7fffff, 0x800000, 0x7f80ff01, 0x80007fff, 0x80000000, 0x100000000};
  edges.insert(edges.end(), {sign - 1, sign, sign + 1});
  for (const std::uint64_t magnitude : {1, 2, 5, 128, 129, 32768, 32769}) {
    edges.push_back(0 - magnitude);
  }
  return edges;
}

Values float_edges(FloatFormat format) {
  const std::uint64_t least_normal = std::uint64_t{1} << format.fraction_bits;
  const std::uint64_t one = format.bias() * least_normal;
  const std::uint64_t infinity = format.infinity();
  const std::uint64_t half_an_ulp = one - (format.fraction_bits + 1) * least_normal;
  const std::uint64_t two_and_a_half = one + least_normal + least_normal / 4;
  Values edges;
  for (const std::uint64_t magnitude :
       Values{0, 1, least_normal - 1, least_normal, one - least_normal, one - 1, one,
              one + least_normal / 2, two_and_a_half, half_an_ulp, infinity - 1, infinity,
              infinity + least_normal / 2 + 5, infinity + least_normal / 4 + 3}) {
    edges.insert(edges.end(), {magnitude, magnitude | format.sign()});
  }
  edges.insert(edges.end(),
               {3, least_normal / 2, least_normal + 1, 2 * least_normal - 1, half_an_ulp + 1,
                one - 2, one + 1, one + least_normal, one + 2 * least_normal,
                infinity - 2 * least_normal, infinity - least_normal, format.sign() - 1});
  return edges;
}

/// Bits that often end in a run of zeros or of ones, as ties and near-ties do.
std::uint64_t draw_bits(Random& random, unsigned width) {
  const std::uint64_t bits = random() & low_bits(width);
  const std::uint64_t tail = low_bits(random() % (width + 1));
  const std::uint64_t choices[] = {bits, bits & ~tail, bits | tail, (bits & ~tail) | 1};
  return choices[random() % std::size(choices)];
}

std::uint64_t draw_integer(Random& random, unsigned width) {
  const std::uint64_t bits = draw_bits(random, width);
  const std::uint64_t shorter = bits >> random() % width;
  const std::uint64_t choices[] = {bits, shorter, 0 - shorter, random() % 70};
  return choices[random() % std::size(choices)];
}

/// Most exponents lie where some conversion overflows, underflows or ties.
std::uint64_t draw_float(Random& random, FloatFormat format) {
  static constexpr int kExponents[] = {-1023, -150, -127, -64, -25, -15, -8, -3, -1, 0,  0,
                                       1,     3,    6,    7,   11,  15,  23, 31, 52, 63, 127};
  const int highest = 2 * format.bias();
  const int near = kExponents[random() % std::size(kExponents)] + format.bias();
  const int exponent = near + static_cast<int>(random() % 3) - 1;
  const bool anywhere = random() % 8 == 0 || exponent < -1 || exponent > highest + 1;
  const std::uint64_t field =
      anywhere ? random() % (highest + 1) : std::clamp(exponent, 0, highest);
  const std::uint64_t sign = random() & format.sign();
  return sign | field << format.fraction_bits | draw_bits(random, format.fraction_bits);
}

/// The first two sources run through all pairs of edges.
std::size_t edge_place(Random& random, std::size_t source, std::size_t sample) {
  if (sample >= kEdges * kEdges || source > 1) return random() % kEdges;
  return source == 0 ? sample % kEdges : sample / kEdges;
}

Values draw_values(Type type, std::size_t source, std::uint64_t seed) {
  Random random(seed);
  const FloatFormat format = sim::arithmetic::format_of(type);
  const unsigned width = type == Type::pred ? 1 : std::max(8 * ptx::size_of(type), 16U);
  const Values edges = ptx::is_float(type) ? float_edges(format) : integer_edges(width);
  Values values;
  for (std::size_t sample = 0; sample < kSamples; ++sample) {
    const bool edge = sample < kEdges * kEdges || random() % 16 == 0;
    const std::uint64_t bits = edge                  ? edges.at(edge_place(random, source, sample))
                               : ptx::is_float(type) ? draw_float(random, format)
                                                     : draw_integer(random, width);
    values.push_back(bits & low_bits(width));
  }
  return values;
}

}  // namespace

Operands::Operands() {
  for (auto number = 0; number <= static_cast<int>(Type::bf16x2); ++number) {
    const auto type = static_cast<Type>(number);
    const Type part = ptx::is_pair(type) ? static_cast<Type>(number - 1) : type;
    for (std::size_t source = 0; source < kMaxSources; ++source) {
      Values values = draw_values(part, source, all_.size());
      for (std::size_t sample = 0; part != type && sample < kSamples; ++sample) {
        values[sample] |= at(part, source, kSamples - 1 - sample) << 16;
      }
      all_.insert(all_.end(), values.begin(), values.end());
    }
  }
}

}  // namespace workbook::testing
