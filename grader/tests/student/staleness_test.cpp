// When a pass stops counting, and when an exercise follows its stub. Nothing here needs nvcc.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "teaching/stub_history.hpp"
#include "teaching/syllabus.hpp"
#include "tests/student/tiny_course.hpp"

namespace workbook::testing {
namespace {

struct StudiedCourse : TinyCourse {
  Syllabus open() const { return {load_course(root), std::nullopt}; }
  std::vector<std::filesystem::path> follow() const { return follow_stubs(load_course(root)); }

  void record_pass() const {
    Syllabus syllabus = open();
    const Cell cell = load_cell(syllabus.cells.front());
    syllabus.record(cell, {.verdict = Verdict::pass}, basis_of(cell));
  }

  /// Of a-double, on which `list`, the count and the way to the next cell must agree.
  std::string standing() const {
    const Syllabus syllabus = open();
    const Standing standing = syllabus.survey(syllabus.cells).front().standing;
    const bool passed = standing == Standing::passed;
    CHECK((syllabus.count_passed() == 1) == passed);
    CHECK((syllabus.first_unfinished().value().id == "b-shift") == passed);
    CHECK((syllabus.unfinished_after("b-shift").value().id == "b-shift") == passed);
    return std::string(name_of(standing));
  }
};

TEST_CASE_FIXTURE(StudiedCourse, "a pass lasts just as long as all that it rests on") {
  write("a-double", "#include \"mine.cuh\"\n#include \"helper.cuh\"\n" + solution("a-double"));
  write_file(root / "exercises/mine.cuh", "#include \"../notes/deep.txt\"\n");
  append("cells/a-double/reference.cpp", "#include \"maths.h\"\n");
  write_file(root / "cells/a-double/hidden.yaml", "format: 1\ncases: [{name: odd, n: 3}]\n");
  for (const char* file : {"notes/deep.txt", "exercises/unused.cuh", "cells/a-double/maths.h",
                           "cells/include/helper.cuh"}) {
    write_file(root / file, "\n");
  }
  record_pass();
  const std::map<std::string, std::string> after_editing = {
      {"cells/a-double/cell.yaml", "cell-changed"},
      {"cells/a-double/hidden.yaml", "cell-changed"},
      {"cells/a-double/reference.cpp", "cell-changed"},
      {"cells/a-double/maths.h", "cell-changed"},
      {"cells/include/helper.cuh", "cell-changed"},
      {"exercises/mine.cuh", "edited"},
      {"notes/deep.txt", "edited"},
      {"cells/a-double/lesson.md", "passed"},
      {"cells/b-shift/cell.yaml", "passed"},
      {"exercises/unused.cuh", "passed"}};
  for (const auto& edit : after_editing) {
    CAPTURE(edit.first);
    const std::string before = read_file(root / edit.first);
    append(edit.first, "\n");
    CHECK(standing() == edit.second);
    write_file(root / edit.first, replace_all(before, "\n", "\r\n"));
    CHECK(standing() == "passed");
  }
  write_file(root / "exercises/helper.cuh", "// Found before the course's.\n");
  CHECK(standing() == "edited");
  record_pass();
  remove(root / "exercises/mine.cuh");
  CHECK(standing() == "edited");
}

TEST_CASE_FIXTURE(StudiedCourse, "a pass from an earlier release is kept, and can go stale") {
  write("a-double", "#include \"mine.cuh\"\n" + solution("a-double"));
  write_file(root / "exercises/mine.cuh", "");
  record_pass();
  const std::filesystem::path file = root / ".workbook/progress.json";
  nlohmann::json old = nlohmann::json::parse(read_file(file));
  for (const char* key : {"cell_files", "headers"}) old["cells"]["a-double"].erase(key);
  write_file(file, old.dump());
  CHECK(standing() == "passed");
  append("exercises/mine.cuh", "\n");
  CHECK(standing() == "edited");
  write_file(file, old.dump());
  append("cells/a-double/cell.yaml", "points: 5\n");
  CHECK(standing() == "cell-changed");
}

TEST_CASE_FIXTURE(StudiedCourse, "an untouched exercise follows its stub, and no other does") {
  const std::string noted = read_file(exercise("b-shift")) + "// My note.\n";
  write("b-shift", noted);
  SUBCASE("the grader has seen the old stub") { follow(); }
  SUBCASE("only git has") {
    for (const std::string words :
         {"git init", "git add .", "git -c user.name=a -c user.email=a@b.c commit -m Start"}) {
      REQUIRE(run_process({.arguments = split_words(words), .directory = root}).exit_status == 0);
    }
  }
  for (const char* stub : {"cells/a-double/stub.cu", "cells/b-shift/stub.cu"})
    append(stub, "int added;\n");
  CHECK_HOLDS(run("list").errors, "exercises/a-double.cu was untouched");
  CHECK(standing() == "not-started");
  CHECK(read_file(exercise("a-double")) == read_file(root / "cells/a-double/stub.cu"));
  CHECK(read_file(exercise("b-shift")) == noted);
}

TEST_CASE_FIXTURE(StudiedCourse, "an exercise of several files follows its stub as a whole") {
  follow();
  append("cells/a-double/cell.yaml", "files: [part.cuh]\n");
  write_file(root / "cells/a-double/stub/part.cuh", "int first;\n");
  follow();
  CHECK(read_file(root / "exercises/a-double/part.cuh") == "int first;\n");
  append("exercises/a-double/part.cuh", "int mine;\n");
  append("cells/a-double/stub.cu", "int added;\n");
  CHECK(follow().empty());
}

}  // namespace
}  // namespace workbook::testing
