// A case with its numbers worked out: the variables, the arrays' shapes and the launch.
#pragma once

#include <cstdint>
#include <vector>

#include "course/cell.hpp"

namespace workbook {

struct ArrayShape {
  Dim3 sides;  ///< x is the length of a row, padding included. A value is an array of one.
  std::uint32_t width = 1;
  std::vector<std::uint32_t>
      extents;  ///< As the spec gives them. `sides.z` is all but the first two.

  std::uint64_t elements() const { return sides.count(); }
  bool is_padding(std::uint64_t index) const {
    return width != sides.x && index % sides.x >= width;
  }
};

struct FillRange {
  double low = 0, high = 0;
  double step = 0;  ///< 0: any real.
};

struct PlantedValue {
  std::uint64_t first = 0, stride = 1;
  double value = 0;
};

struct CasePlan {
  const Case* source = nullptr;
  std::uint64_t seed = 0;  ///< The case's own.
  Values values;
  std::vector<ArrayShape> shapes;  ///< By parameter.
  std::uint64_t bytes = 0;         ///< Of all arrays.
  Dim3 grid, block;                ///< Of a kernel entry.
  std::uint64_t shared_bytes = 0;

  const Fill& fill_of(const Parameter& parameter) const;
  FillRange range_of(const Parameter& parameter, Scalar scalar) const;
  /// For an array of so many elements. An empty one takes none.
  std::vector<PlantedValue> planted_in(const Parameter& parameter, std::uint64_t elements) const;
};

/// Throws Error, naming the spec's line, for a number that is negative, absurd or illegal.
CasePlan plan_case(const Cell& cell, const Case& source, std::uint64_t seed,
                   Draw draw = Draw::seeded);

}  // namespace workbook
