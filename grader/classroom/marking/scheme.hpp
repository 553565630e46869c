// A marking scheme: the cells, their points, and all else that a mark depends on but the source.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "course/course.hpp"

namespace workbook::classroom {

struct Seed {
  std::uint64_t value = 1;
  bool secret = false;

  bool operator==(const Seed&) const = default;
};

/// The file holds a number, which is the seed, or any other words, from which it is made.
Seed read_secret_seed(const std::filesystem::path& file);

struct SchemeCell {
  std::string id, title;
  double max_points = 0;
  bool has_hidden_cases = false;
  std::string spec_hash;
  std::string model_text_hash;  ///< Empty when the course has no model answer.

  bool operator==(const SchemeCell&) const = default;
};

/// An assignment's column in a gradebook.
struct Column {
  std::string name;
  std::vector<double> points;  ///< What each cell of the scheme is worth in it; 0 if not in it.
  bool is_assignment = true;   ///< Otherwise it stands for cells that were chosen by name.
  std::int64_t due = 0;        ///< In seconds since 1970.
  std::string zone;            ///< Of `due`, and of times that name none. Empty: nothing is due.
  LatePolicy late;
  std::vector<HandPart> by_hand;

  bool operator==(const Column&) const = default;
};

struct Scheme {
  std::string title;
  std::vector<SchemeCell> cells;
  std::vector<Column> columns;
  Seed seed;
  std::string compiler_version, grader_version;

  bool operator==(const Scheme&) const = default;
};

/// Has a column for each of `assignments`, or else one for all of `cells`.
Scheme make_scheme(const Course& course, const std::vector<Cell>& cells,
                   const std::vector<Assignment>& assignments, const Seed& seed,
                   const std::string& compiler_version);

}  // namespace workbook::classroom
