// grader new: a working cell to edit.
#include <fmt/core.h>

#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "course/new_cell.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {
namespace {

/// This course's cell, or else the stock course's.
CellRef cell_to_copy(const std::optional<Course>& course, const std::string& typed) {
  const auto stock = stock_course_dir();
  try {
    if (course) return find_cell(*course, typed);
  } catch (const Error&) {
    if (!stock || *stock == course->root) throw;
  }
  return find_cell(load_course(stock), typed);
}

int run_new(const Arguments& arguments) {
  const std::string id = arguments.text("ID").value_or("");
  const std::optional<std::string> folder = arguments.text("--course");
  std::optional<Course> course;
  if (!folder || std::filesystem::exists(std::filesystem::path(*folder) / "cells"))
    course = open_course(arguments);
  std::optional<CellRef> original;
  if (const auto from = arguments.text("--from")) original = cell_to_copy(course, *from);

  const std::filesystem::path root =
      course ? course->root : std::filesystem::absolute(folder.value_or(""));
  std::string text = fmt::format("Made the cell {}:\n", id);
  for (const std::filesystem::path& file : create_cell(root, id, original))
    text += "  " + shown_path(file) + "\n";
  std::vector<std::string> verify = {"verify", id};
  if (folder) verify.insert(verify.end(), {"--course", *folder});
  show(terminal_safe(text + "\nEdit them, then prove the cell sound:  " + command_text(verify) +
                     "\n"));
  return kExitPassed;
}

}  // namespace

Command new_command() {
  return {
      .name = "new",
      .audience = Command::Audience::instructors,
      .summary = "Make a small working cell to edit",
      .options = {{"ID", Option::Count::one, "", "Its id: lower-case letters, digits and -", true},
                  {"--from", Option::Count::one, "CELL", "Start from a copy of this cell"},
                  course_option()},
      .examples = {"grader new my-cell", "grader new my-tail --from b",
                   "grader new my-scan --course ../my-course"},
      .run = run_new};
}

}  // namespace workbook::cli
