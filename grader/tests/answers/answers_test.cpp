// Grades the answers in data/FOLDER/CELL/*.cu against the stock cells.
//
// A file opens with "// expect: pass", "// expect: compile", or the kinds of finding of which it
// must draw one, as in "// expect: race|wrong-output". A second line "// says: WORDS" gives words
// that the case shown to the student must hold. The labels are model-labelled.
#include <doctest/doctest.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "backends/backends.hpp"
#include "course/course.hpp"
#include "grading/grade.hpp"
#include "storage/files.hpp"
#include "tests/grading/draft_cell.hpp"
#include "tests/support/paths.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

namespace fs = std::filesystem;

std::string after_label(const std::string& line, const std::string& label) {
  return line.starts_with(label) ? line.substr(label.size()) : "";
}

void check_answer(const Cell& cell, const fs::path& file) {
  INFO(cell.id, "/", file.filename().string());
  const std::vector<std::string> lines = split_lines(read_file(file));
  const std::string expected = after_label(lines.at(0), "// expect: ");
  const CellResult result =
      grade_cell(find_toolkit(), cell, {.file = file, .backends = make_backends(Devices::sim)});
  std::string errors = errors_of(result.findings);
  for (const CaseResult& each : result.cases) errors += errors_of(each.findings);
  INFO(errors.substr(0, 2000));
  if (expected == "pass" || expected == "compile") {
    CHECK(result.verdict == (expected == "pass" ? Verdict::pass : Verdict::compile_error));
    return;
  }
  CHECK(result.verdict == Verdict::fail);
  CHECK(std::ranges::any_of(split(expected, '|'), [&](const std::string& kind) {
    return contains("\n" + errors, "\n" + kind + ":");
  }));
  const std::string words = after_label(lines.at(1), "// says: ");
  if (words.empty() || !result.reported_case) return;
  const std::string shown = errors_of(result.cases[*result.reported_case].findings);
  CHECK_MESSAGE(contains(shown, words), "it shows: ", shown);
}

void check_answers_in(const std::string& folder) {
  const Course course = load_course(source_dir());
  const fs::path root = source_dir() / "grader/tests/answers/data" / folder;
  const std::set<fs::path> files{fs::recursive_directory_iterator(root), {}};
  REQUIRE_FALSE(files.empty());
  for (const fs::path& file : files) {
    if (file.extension() != ".cu") continue;
    check_answer(load_cell(find_cell(course, file.parent_path().filename())), file);
  }
}

TEST_CASE("answers that were once misjudged get their verdicts") { check_answers_in("misjudged"); }

TEST_CASE("textbook methods pass, and shortcuts and traps are named" *
          doctest::test_suite("slow")) {
  check_answers_in("methods");
}

}  // namespace
}  // namespace workbook::testing
