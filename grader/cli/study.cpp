#include "cli/study.hpp"

#include <fmt/core.h>

#include <utility>

#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "teaching/stub_history.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {
namespace {

/// The letter of a cell that has one, else its id.
std::string short_name(const Course& course, const CellRef& cell) {
  if (cell.id.size() < 2 || cell.id[1] != '-') return cell.id;
  std::string letter = cell.id.substr(0, 1);
  try {
    return find_cell(course, letter).id == cell.id ? letter : cell.id;
  } catch (const Error&) {
    return cell.id;
  }
}

}  // namespace

Option cell_option() {
  return {.name = "CELL",
          .help = "Its id, or the start of it (default: the first unfinished cell)"};
}

Study::Study(const Arguments& arguments)
    : Syllabus(open_course(arguments), arguments.text("--assignment")) {
  if (const auto typed = arguments.text("--course")) course_words = {"--course", *typed};
  // Work on another file, or on one case, leaves no trace in the course.
  if (arguments.has("--file") || arguments.has("--solutions") || arguments.has("--case")) return;
  for (const std::filesystem::path& file : follow_stubs(course)) {
    show(fmt::format("{} was untouched, and now holds its new stub.\n",
                     terminal_safe_line(shown_path(file))),
         stderr);
  }
}

Cell Study::chosen_cell(const Arguments& arguments) const {
  if (const auto typed = arguments.text("CELL")) {
    return load_cell(select_cells(course, {*typed}, arguments.text("--assignment")).front());
  }
  if (std::optional<Cell> cell = first_unfinished()) return std::move(*cell);
  throw Error("no cell is unfinished, so name the one that you want");
}

std::string Study::command(const std::string& verb, const CellRef& cell,
                           const std::vector<std::string>& more) const {
  std::vector<std::string> words = {verb, short_name(course, cell)};
  words.insert(words.end(), more.begin(), more.end());
  return command(std::move(words));
}

std::string Study::command(std::vector<std::string> words) const {
  words.insert(words.end(), course_words.begin(), course_words.end());
  return command_text(words);
}

void require_short_path(const Study& study) {
  if (!study.short_path().empty()) return;
  throw Error(study.course.short_path.empty() ? "this course has no short path"
                                              : "no cell of this assignment is on the short path");
}

void require_solution(const Course& course, const CellRef& cell) {
  if (exists(cell.solution)) return;
  if (!exists(course.root / "solutions")) {
    throw Error(
        "this copy of the course has no solutions/ folder: a handout leaves the model answers out");
  }
  throw Error(
      fmt::format("{} has no model answer: there is no {}", cell.id, shown_path(cell.solution)));
}

}  // namespace workbook::cli
