// One of the orders in which a GPU may run a launch's blocks, warps and lanes.
#pragma once

#include <cstdint>
#include <string>

namespace workbook {

struct Schedule {
  enum class Kind { in_order, reversed, interleaved, random };

  std::uint32_t number = 0;  ///< The first three are the first three kinds; all others are random.
  std::uint64_t seed = 0;    ///< With the number, it chooses among the random ones.

  Kind kind() const { return number < 3 ? static_cast<Kind>(number) : Kind::random; }
  bool operator==(const Schedule&) const = default;
};

/// A case that depends on order runs under the schedules with numbers below this.
constexpr std::uint32_t kGradedSchedules = 4;

/// Ends a sentence such as "It fails when". It never tells the seed, which may be secret.
std::string describe(Schedule schedule);

}  // namespace workbook
