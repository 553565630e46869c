#include "classroom/marking/scheme.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "classroom/submissions/answer_finder.hpp"
#include "course/dates.hpp"
#include "course/random.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/installation.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

Column column_of(const Assignment& assignment, const std::vector<Cell>& cells) {
  const AssignmentTerms& terms = assignment.terms;
  Column column{.name = assignment.name, .late = terms.late, .by_hand = terms.by_hand};
  if (!terms.due.empty()) {
    try {
      const ZonedTime due = read_time(terms.due, "", DateAlone::end_of_day);
      column.due = due.seconds;
      column.zone = due.zone;
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", terms.due_origin, error.what()));
    }
  }
  for (const Cell& cell : cells) {
    const auto listed = std::find_if(assignment.cells.begin(), assignment.cells.end(),
                                     [&](const CellRef& ref) { return ref.id == cell.id; });
    column.points.push_back(
        listed == assignment.cells.end() ? 0 : listed->points.value_or(cell.max_points));
  }
  return column;
}

}  // namespace

Seed read_secret_seed(const std::filesystem::path& file) {
  const std::string text(trim(read_text(file, 1 << 16)));
  if (text.empty()) {
    throw Error(
        fmt::format("{} is empty: put a long random number or phrase in it", file.string()));
  }
  Seed seed{.secret = true};
  const auto [stop, problem] = std::from_chars(text.data(), text.data() + text.size(), seed.value);
  if (problem != std::errc{} || stop != text.data() + text.size()) {
    seed.value = derive_seed(0, text);
  }
  return seed;
}

Scheme make_scheme(const Course& course, const std::vector<Cell>& cells,
                   const std::vector<Assignment>& assignments, const Seed& seed,
                   const std::string& compiler_version) {
  Scheme scheme{.title = course.title.empty() ? "CUDA Workbook" : course.title,
                .seed = seed,
                .compiler_version = compiler_version,
                .grader_version = std::string(grader_version())};
  Column all{.name = scheme.title, .is_assignment = false};
  for (const Cell& cell : cells) {
    scheme.cells.push_back({cell.id, cell.title, cell.max_points, cell.has_hidden_cases,
                            cell.spec_hash, text_hash_of(cell, cell.solution)});
    all.points.push_back(cell.max_points);
  }
  for (const Assignment& assignment : assignments) {
    scheme.columns.push_back(column_of(assignment, cells));
  }
  if (assignments.empty()) scheme.columns.push_back(all);
  return scheme;
}

}  // namespace workbook::classroom
