#include "cli/early_marking.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/shared_options.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"
#include "toolchain/compiler.hpp"

namespace workbook::cli {
namespace {

/// Whether the cells have the points that `refs` give them.
bool has_points_of(const classroom::Scheme& scheme, const std::vector<CellRef>& refs) {
  return std::all_of(scheme.cells.begin(), scheme.cells.end(), [&](const auto& cell) {
    return std::any_of(refs.begin(), refs.end(), [&](const CellRef& ref) {
      return ref.id == cell.id && load_cell(ref).max_points == cell.max_points;
    });
  });
}

std::map<std::string, std::string> selection_of(const classroom::Scheme& scheme,
                                                const Course& course) {
  if (scheme.columns.size() != 1) return {};
  const classroom::Column& column = scheme.columns.front();
  if (column.is_assignment) {
    // Otherwise the whole course was marked, and has just this assignment.
    const bool has_every_cell = std::count(column.points.begin(), column.points.end(), 0) == 0;
    if (!has_every_cell && scheme.cells.size() == course.cells.size()) return {};
    return {{"--assignment", column.name}};
  }
  std::vector<std::string> ids;
  ids.reserve(scheme.cells.size());
  for (const classroom::SchemeCell& cell : scheme.cells) ids.push_back(cell.id);
  std::map<std::string, std::string> options{{"--cells", join(ids, ",")}};
  if (has_points_of(scheme, course.cells)) return options;
  for (const Assignment& assignment : course.assignments) {
    if (has_points_of(scheme, assignment.cells)) options.emplace("--assignment", assignment.name);
  }
  return options;
}

/// Those that were put before fields that look like formulas.
std::string without_our_apostrophes(std::string table) {
  for (const char* start : {",", ",\""}) {
    for (const char sign : {'=', '+', '-', '@'}) {
      table =
          replace_all(table, fmt::format("{}'{}", start, sign), fmt::format("{}{}", start, sign));
    }
  }
  return table;
}

}  // namespace

std::optional<classroom::Memory> early_memory(const classroom::ResultsFolder& folder,
                                              const Arguments& typed) {
  const std::optional<classroom::Manifest> manifest = folder.manifest();
  if (!manifest) return std::nullopt;
  const classroom::Scheme& scheme = manifest->scheme;
  const Course course = open_course(typed);
  // Another course may have the same cells, without the hidden cases.
  if (course.title != scheme.title && !typed.has("--course")) {
    throw Error(fmt::format("{} was marked with the course \"{}\", not \"{}\": give --course",
                            shown_path(folder.root()), scheme.title, course.title));
  }
  classroom::Memory memory{.options = selection_of(scheme, course), .seed = scheme.seed};
  if (!is_course_cuda(course, scheme.compiler_version) &&
      find_toolkit().version == scheme.compiler_version) {
    memory.options["--any-cuda"] = "";
  }
  // The worksheet's path was not kept, but the one that was filled in is as good.
  const std::filesystem::path filled = folder.root() / "moodle-import.csv";
  if (exists(filled) && !typed.has("--worksheet")) {
    const std::filesystem::path copy = folder.root() / "moodle-worksheet.csv";
    if (!exists(copy)) write_file(copy, without_our_apostrophes(read_file(filled)));
    memory.options["--worksheet"] = copy;
  }
  if (!manifest->complete || manifest->shard.count > 1) return memory;
  memory.main.strays = manifest->strays;
  for (const std::string& id : manifest->students) {
    const std::vector<classroom::Revision> revisions = folder.revisions(id);
    if (revisions.empty()) {  // Part of a class would pass for all of it.
      memory.main = {};
      break;
    }
    const classroom::StudentMarks& marks = revisions.back().marks;
    if (!marks.is_absent()) memory.main.students[id] = work_behind(marks);
  }
  return memory;
}

}  // namespace workbook::cli
