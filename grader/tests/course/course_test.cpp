#include "course/course.hpp"

#include <doctest/doctest.h>

#include "course/new_cell.hpp"
#include "tests/support/draft_course.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/run_grader.hpp"

namespace workbook::testing {
namespace {

TEST_CASE("a cell is found by its id, a start of it, its letter or its path") {
  const Course course = load_course(source_dir());
  for (const char* typed :
       {"b-ragged-tail", "b-r", "b", "B", "exercises/b-ragged-tail.cu", "cells/b-ragged-tail/"}) {
    CHECK_MESSAGE(find_cell(course, typed).id == "b-ragged-tail", typed);
  }
  CHECK(contains(refusal_of([&] { find_cell(course, "b-raged-tail"); }),
                 "did you mean \"b-ragged-tail\"?"));
  CHECK(contains(refusal_of([&] { find_cell(course, "ragged"); }),
                 "did you mean \"b-ragged-tail\"?"));
  CHECK(contains(refusal_of([&] { find_cell(course, "bug"); }), "could be any of"));
  CHECK(contains(refusal_of([&] { find_cell(course, ""); }), "there is no cell"));
}

TEST_CASE("every quiz example of the course works out as its lesson says") {
  int answers = 0;
  for (const CellRef& ref : load_course(source_dir()).cells) {
    for (const QuizQuestion& question : load_cell(ref).quiz) {
      for (const Values& example : question.examples) {
        for (const PosedStep& step : pose_example(question, example).steps) {
          if (!example.contains(step.name)) continue;
          CHECK_MESSAGE(std::abs(step.answer - example.at(step.name)) <= step.within + 1e-9, ref.id,
                        " ", step.name);
          ++answers;
        }
      }
    }
  }
  CHECK(answers >= 20);
}

TEST_CASE("a course of one's own takes stock cells by id, and sets their points") {
  const DraftCourse draft;
  create_cell(draft.root(), "mine", std::nullopt);
  draft.write("cells/course.yaml", R"(format: 1
cuda: 13.0
tracks: [{name: First, cells: [b-ragged-tail]}]
assignments: [{name: week-1, cells: {mine: 25, b-ragged-tail: 5}}]
)");
  draft.write("cells/b-ragged-tail/hidden.yaml",
              "format: 1\ncases: [{name: odd, n: 77, threads_per_block: 7}]");
  const Course course = load_course(draft.root());
  REQUIRE(course.cells.size() == 2);
  CHECK(course.cells[0].stock);
  CHECK(course.cells[0].exercise == course.root / "exercises/b-ragged-tail.cu");
  const Cell cell = load_cell(select_cells(course, {"b"}, "week-1").at(0));
  CHECK(cell.max_points == 5);
  CHECK(cell.cases.back().hidden);
  CHECK(load_cell(course.cells[0]).max_points == 10);
  draft.write("cells/b-ragged-tail/hidden.yaml",
              "format: 1\ncases: [{name: ragged, n: 77, threads_per_block: 7}]");
  CHECK(load_cell(course.cells[0]).cases.back().name == "ragged (hidden)");
  CHECK(is_course_cuda(course, "13.0.88"));
  CHECK_FALSE(is_course_cuda(course, "13.01.2"));
  CHECK(
      contains(refusal_of([&] { find_assignment(course, "week1"); }), "did you mean \"week-1\"?"));

  draft.write("cells/course.yaml", "format: 1\ntracks:\n  - {name: First, cells: [mien]}");
  CHECK(contains(refusal_of([&] { load_course(draft.root()); }),
                 "course.yaml:3: cells: there is no cell \"mien\""));
}

TEST_CASE("a new cell replaces nothing") {
  const DraftCourse draft;
  const auto exercise = draft.write("exercises/mine.cu", "my work");
  CHECK(contains(refusal_of([&] { create_cell(draft.root(), "mine", std::nullopt); }),
                 "exists already"));
  CHECK(read_file(exercise) == "my work");
  CHECK_FALSE(exists(draft.root() / "cells"));
  CHECK(contains(refusal_of([&] { create_cell(draft.root(), "../up", std::nullopt); }),
                 "cannot be a cell's id"));
}

}  // namespace
}  // namespace workbook::testing
