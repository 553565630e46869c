// Draws an output three times: as it is expected, as it is, and where the two differ.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "grading/result.hpp"

namespace workbook {

/// For the three together. Every student's stored result may hold this much for each output.
constexpr std::size_t kMostPictureBytes = 200'000;

/// An array, laid out as in a DataFile. Functions, so that a large one needs no copy.
struct PictureSource {
  std::vector<std::uint32_t> extents;  ///< x first, without channels and padding.
  std::uint32_t channels = 1;
  double white = 0;  ///< 0: the range comes from the expected values.
  /// By the index of a value: channel fastest, then x, y, and so on.
  std::function<double(std::uint64_t)> expected, actual;
  /// `right`, `wrong` or `never_written`. `padding` is no part of the result, and stays blank.
  std::function<ElementState(std::uint64_t)> state;
};

/// Three or four channels are colours, and so are the extents [3 or 4, w, h] and [w, h, 3]. Other
/// channels and dimensions are slices, side by side. Nothing if it is empty or has one dimension.
std::optional<Pictures> draw_pictures(const PictureSource& source);

}  // namespace workbook
