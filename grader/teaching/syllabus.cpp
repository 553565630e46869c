#include "teaching/syllabus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "process/parallel.hpp"
#include "storage/files.hpp"

namespace workbook {

Syllabus::Syllabus(Course opened, const std::optional<std::string>& assignment)
    : course(std::move(opened)),
      cells(select_cells(course, {}, assignment)),
      progress(course.root) {}

std::vector<SurveyedCell> Syllabus::survey() const {
  std::vector<SurveyedCell> surveyed(cells.size());
  parallel_for(cells.size(), allowed_cores(), [&](std::size_t index) {
    surveyed[index].cell = load_cell(cells[index]);
    surveyed[index].standing = progress.standing(surveyed[index].cell);
  });
  return surveyed;
}

std::optional<Cell> Syllabus::first_unfinished() const {
  for (const CellRef& ref : cells) {
    Cell cell = load_cell(ref);
    if (progress.standing(cell) != Standing::passed) return cell;
  }
  return std::nullopt;
}

std::optional<Cell> Syllabus::unfinished_after(const std::string& id) const {
  const auto found =
      std::find_if(cells.begin(), cells.end(), [&](const CellRef& cell) { return cell.id == id; });
  for (std::size_t step = 1; step <= cells.size(); ++step) {
    const CellRef& cell = cells[(found - cells.begin() + step) % cells.size()];
    if (!progress.passed_as_it_is(cell)) return load_cell(cell);
  }
  return std::nullopt;
}

std::size_t Syllabus::count_passed() const {
  return std::count_if(cells.begin(), cells.end(),
                       [&](const CellRef& cell) { return progress.passed_as_it_is(cell); });
}

void Syllabus::record(const Cell& cell, const CellResult& result, const std::string& source_hash) {
  progress.update(cell.id, [&](CellProgress& record) {
    record.passed = result.verdict == Verdict::pass;
    record.share = result.max_points > 0 ? result.points / result.max_points : 0;
    record.source_hash = source_hash;
    record.cell_hash = cell.public_hash;
  });
}

Restart Syllabus::restart(const Cell& cell) {
  const std::string stub = read_file(cell.stub);
  Restart done{.existed = exists(cell.exercise)};
  if (!done.existed) {
    write_file(cell.exercise, stub);
  } else if (const std::string work = read_file(cell.exercise); work != stub) {
    for (int number = 1; done.backup.empty() || exists(done.backup); ++number) {
      done.backup = progress.folder() / "backups" / fmt::format("{}.{}.cu", cell.id, number);
    }
    write_file(done.backup, work);
    write_file(canonical(cell.exercise), stub);
  }
  progress.update(cell.id, [](CellProgress& record) { record = {}; });
  return done;
}

}  // namespace workbook
