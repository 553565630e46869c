// What a check's verdict rests on, in a form that can be tested again without reading the spec.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "course/cell.hpp"

namespace workbook {

struct HashedFiles {
  std::vector<std::string> paths;  ///< Relative, so that the course can move.
  std::string hash;                ///< Empty if it is unknown.

  bool operator==(const HashedFiles&) const = default;
};

struct Basis {
  std::string source_hash;  ///< `exercise_hash`.
  /// Its data, and what its reference includes. The hash covers what every cell has, too.
  HashedFiles cell;
  /// What the answer includes that is not the cell's, and the places where that was sought.
  HashedFiles headers;

  bool operator==(const Basis&) const = default;

  bool has_same_cell(const CellRef& now) const;
  bool has_same_headers(const CellRef& now) const;
  std::vector<std::filesystem::path> included(const CellRef& now) const;
  /// The files and folders whose change would end it.
  std::vector<std::filesystem::path> files(const CellRef& now) const;
};

/// Of the exercise as it is now. Empty when it cannot be read.
std::string exercise_hash(const CellRef& cell);

Basis basis_of(const Cell& cell);

}  // namespace workbook
