// What a diagnosis has to go on, and the two families of patterns that it looks for.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "grading/diagnosis.hpp"

namespace workbook::diagnosis {

using Sides = std::array<std::uint64_t, 3>;

inline Sides sides_of(Dim3 shape) { return {shape.x, shape.y, shape.z}; }

struct Evidence {
  const OutputMap& output;
  const LaunchRecord* launch = nullptr;  ///< Set only when there was exactly one.
  LaunchedBy launched_by = LaunchedBy::grader;
  Sides data{};                      ///< The output's shape without its padding.
  std::vector<std::size_t> written;  ///< Padding that changed is among them.
  std::vector<std::size_t> wrong;
  std::size_t missing = 0, written_twice = 0, padding_changed = 0;

  bool is_data(std::size_t index) const {
    return index < output.states.size() && index % output.shape.x < data[0];
  }
};

/// From which elements were written, and how often.
std::string from_coverage(const Evidence& evidence);

/// From how the wrong values relate to the right ones.
std::string from_values(const Evidence& evidence);

}  // namespace workbook::diagnosis
