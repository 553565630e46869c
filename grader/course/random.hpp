// Seeded random numbers that are the same on every machine, which those of <random> are not.
#pragma once

#include <cstdint>
#include <string_view>

namespace workbook {

/// A seed for one purpose, from which the seed that it came from cannot be worked out.
std::uint64_t derive_seed(std::uint64_t seed, std::string_view purpose);

/// SplitMix64.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }
  /// Both ends are included.
  std::int64_t whole(std::int64_t low, std::int64_t high) {
    const std::uint64_t span = static_cast<std::uint64_t>(high) - low + 1;
    return static_cast<std::int64_t>(low + (span == 0 ? next() : next() % span));
  }
  double real(double low, double high) {
    return low + (high - low) * (static_cast<double>(next() >> 11) * 0x1p-53);
  }

 private:
  std::uint64_t state_;
};

}  // namespace workbook
