#include "teaching/syllabus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "course/answer_files.hpp"
#include "process/parallel.hpp"
#include "storage/files.hpp"

namespace workbook {

Syllabus::Syllabus(Course opened, const std::optional<std::string>& assignment)
    : course(std::move(opened)),
      cells(select_cells(course, {}, assignment)),
      progress(course.root),
      assignment_(assignment) {
  progress.complete_old_records(course.cells);
}

void Syllabus::reopen() {
  Course opened = load_course(course.root);
  cells = select_cells(opened, {}, assignment_);
  course = std::move(opened);
  progress.reload();
  progress.complete_old_records(course.cells);
}

std::vector<SurveyedCell> Syllabus::survey(const std::vector<CellRef>& chosen) const {
  std::vector<SurveyedCell> surveyed(chosen.size());
  parallel_for(chosen.size(), allowed_cores(), [&](std::size_t index) {
    surveyed[index].cell = load_cell(chosen[index]);
    surveyed[index].standing = progress.standing(surveyed[index].cell);
  });
  return surveyed;
}

std::vector<CellRef> Syllabus::short_path() const {
  std::vector<CellRef> path;
  for (const std::string& id : course.short_path) {
    const auto found = std::ranges::find(cells, id, &CellRef::id);
    if (found != cells.end()) path.push_back(*found);
  }
  return path;
}

std::vector<std::vector<CellRef>> Syllabus::routes() const {
  if (progress.on_short_path()) return {short_path(), cells};
  return {cells};
}

std::optional<Cell> Syllabus::first_unfinished() const {
  for (const std::vector<CellRef>& route : routes()) {
    for (const CellRef& ref : route) {
      if (!progress.passed_as_it_is(ref)) return load_cell(ref);
    }
  }
  return std::nullopt;
}

std::optional<CellRef> Syllabus::unfinished_after(const std::string& id) const {
  for (const std::vector<CellRef>& route : routes()) {
    const auto found = std::ranges::find(route, id, &CellRef::id);
    const std::size_t first = found == route.end() ? 0 : found - route.begin() + 1;
    for (std::size_t step = 0; step < route.size(); ++step) {
      const CellRef& cell = route[(first + step) % route.size()];
      if (!progress.passed_as_it_is(cell)) return cell;
    }
  }
  return std::nullopt;
}

std::size_t Syllabus::count_passed() const {
  return std::count_if(cells.begin(), cells.end(),
                       [&](const CellRef& cell) { return progress.passed_as_it_is(cell); });
}

void Syllabus::record(const Cell& cell, const CellResult& result, const Basis& basis) {
  progress.update(cell.id, [&](CellProgress& record) {
    record.passed = result.verdict == Verdict::pass;
    record.share = result.max_points > 0 ? result.points / result.max_points : 0;
    record.basis = basis;
    record.cell_hash = cell.public_hash;
  });
}

Restart Syllabus::restart(const Cell& cell) {
  Restart done{.existed = exists(cell.exercise)};
  std::filesystem::path backup;
  for (int number = 1; backup.empty() || exists(backup) || exists(answer_folder(backup));
       ++number) {
    backup = progress.folder() / "backups" / fmt::format("{}.{}.cu", cell.id, number);
  }
  const auto renew = [&](const std::filesystem::path& from, const std::filesystem::path& file,
                         const std::filesystem::path& kept) {
    const std::string stub = read_file(from);
    if (!exists(file)) return write_file(file, stub);
    const std::string work = read_file(file);
    if (work == stub) return;
    write_file(kept, work);
    write_file(canonical(file), stub);
    if (done.backup.empty()) done.backup = kept == backup ? backup : answer_folder(backup);
  };
  renew(cell.stub, cell.exercise, backup);
  for (const std::string& name : cell.files)
    renew(answer_folder(cell.stub) / name, answer_folder(cell.exercise) / name,
          answer_folder(backup) / name);
  progress.update(cell.id, [](CellProgress& record) { record = {}; });
  return done;
}

}  // namespace workbook
