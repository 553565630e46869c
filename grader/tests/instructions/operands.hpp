// The operands of the differential test: every pair of edge values, then seeded ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ptx/type.hpp"

namespace workbook::testing {

constexpr std::size_t kSamples = 4096;
constexpr std::size_t kMaxSources = 5;

class Operands {
 public:
  Operands();

  /// Where the kSamples values of an instruction's `source`th source start in `all`.
  static std::size_t start(ptx::Type type, std::size_t source) {
    return (static_cast<std::size_t>(type) * kMaxSources + source) * kSamples;
  }
  std::uint64_t at(ptx::Type type, std::size_t source, std::size_t sample) const {
    return all_[start(type, source) + sample];
  }
  const std::vector<std::uint64_t>& all() const { return all_; }

 private:
  std::vector<std::uint64_t> all_;
};

}  // namespace workbook::testing
