// `init` and `handout` over a folder that has been worked in.
#include <doctest/doctest.h>

#include "classroom/handout.hpp"
#include "storage/error.hpp"
#include "tests/student/tiny_course.hpp"

namespace workbook::testing {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

std::map<fs::path, std::string> snapshot_of(const fs::path& folder) {
  std::map<fs::path, std::string> all;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
    all[entry.path()] = entry.is_regular_file() ? read_file(entry.path()) : "";
  return all;
}

/// As the first release wrote it: no hashes, and no word of `grade` or the scripts.
void age_ledger(const fs::path& file) {
  std::string old = "# Written by the grader, which replaces these files. Format 1\n";
  for (const std::string& line : split_lines(read_file(file))) {
    const std::string path = line.substr(line.find(' ') + 1);
    if (path.starts_with("cells/") || path.starts_with("solutions/")) old += path + "\n";
  }
  write_file(file, old);
}

struct CopiedCourse : TinyCourse {
  CopiedCourse() { update(); }

  classroom::BundleChanges update() const {
    const Course course = load_course(root);
    return classroom::write_handout(course, course.cells, mine,
                                    {.keep_solutions = true, .with_grader = false})
        .files;
  }

  const fs::path mine = root.parent_path() / "mine";
};

TEST_CASE_FIXTURE(CopiedCourse, "an edit stays, or is set aside if the course changes that file") {
  const Names edited = {"cells/a-double/cell.yaml", "cells/a-double/lesson.md", "cells/course.yaml",
                        "solutions/b-shift.cu"};
  for (const std::string& file : edited) write_file(mine / file, "my " + file);
  for (const char* own : {"cells/own/cell.yaml", "cells/b-shift/notes.txt"})
    write_file(mine / own, "own");
  const auto before = snapshot_of(mine);
  CHECK(update().kept == edited);
  CHECK(snapshot_of(mine) == before);

  append("cells/a-double/lesson.md", "Newer.\n");
  append("cells/a-double/reference.cpp", "// Newer.\n");
  remove_all(root / "cells/b-shift");
  remove(root / "cells/course.yaml");
  const classroom::BundleChanges changes = update();
  CHECK(changes.kept == Names{edited[0]});
  CHECK(changes.set_aside == Names(edited.begin() + 1, edited.end()));
  for (const std::string& file : changes.set_aside)
    CHECK(read_file(changes.backup / file) == "my " + file);
  for (const char* file : {"cells/a-double/lesson.md", "cells/a-double/reference.cpp"})
    CHECK(read_file(mine / file) == read_file(root / file));
  CHECK_FALSE(exists(mine / "cells/b-shift/cell.yaml"));
  for (const char* own : {"cells/own/cell.yaml", "cells/b-shift/notes.txt", "exercises/b-shift.cu"})
    CHECK(exists(mine / own));

  write_file(mine / edited[1], "again");
  append(edited[1], "Newer still.\n");
  CHECK(read_file(update().backup / edited[1]) == "again");
  CHECK(read_file(changes.backup / edited[1]) == "my " + edited[1]);
}

TEST_CASE_FIXTURE(CopiedCourse, "an update renews untouched exercises alone") {
  write_file(mine / "exercises/b-shift.cu", "work");
  for (const char* stub : {"cells/a-double/stub.cu", "cells/b-shift/stub.cu"})
    append(stub, "int added;\n");
  update();
  CHECK(read_file(mine / "exercises/a-double.cu") == read_file(root / "cells/a-double/stub.cu"));
  CHECK(read_file(mine / "exercises/b-shift.cu") == "work");
}

TEST_CASE_FIXTURE(CopiedCourse, "an update loses no link, and writes through none") {
  const std::string lesson = "cells/a-double/lesson.md";
  write_file(root / "my lesson", "mine");
  remove(mine / lesson);
  create_symlink(root / "my lesson", mine / lesson);
  CHECK(update().kept == Names{lesson});
  append(lesson, "Newer.\n");
  CHECK(is_symlink(update().backup / lesson));
  CHECK(read_file(root / "my lesson") == "mine");

  rename(mine / "solutions", root / "elsewhere");
  create_symlink(root / "elsewhere", mine / "solutions");
  CHECK(update().replaced.empty());
  append("solutions/a-double.cu", "// Newer.\n");
  const auto before = snapshot_of(root.parent_path());
  CHECK_THROWS_AS(update(), Error);
  CHECK(snapshot_of(root.parent_path()) == before);
}

TEST_CASE_FIXTURE(CopiedCourse, "an update that fails half-way changes nothing") {
  write_file(mine / "cells/a-double/lesson.md", "mine");
  append("cells/a-double/lesson.md", "Newer.\n");
  append("cells/a-double/reference.cpp", "// Newer.\n");
  remove(root / "solutions/b-shift.cu");
  write_file(root / "cells/include/new.cuh", "");
  remove_all(mine / "exercises");
  write_file(mine / "exercises", "in the way");
  const auto before = snapshot_of(mine);
  CHECK_THROWS_AS(update(), Error);
  CHECK(snapshot_of(mine) == before);
}

TEST_CASE("init says what it did with edits, also in a workbook of the first release") {
  const TemporaryFolder folder;
  const fs::path mine = folder.path() / "mine";
  const auto init = [&] { return run_grader({{"init", "mine"}, folder.path()}); };
  write_file(mine / "solutions", "in the way");
  const auto before = snapshot_of(mine);
  CHECK(init().exit_status == kExitError);
  CHECK(snapshot_of(mine) == before);

  remove_all(mine);
  REQUIRE(init().exit_status == kExitPassed);
  const Names edited = {"cells/b-ragged-tail/lesson.md", "grade", "scripts/setup.sh"};
  for (const std::string& file : edited) write_file(mine / file, "my " + file);
  const std::string listed = ":\n  " + join(edited, "\n  ") + "\nNext";
  CHECK_HOLDS(init().output, "next time" + listed);
  age_ledger(mine / ".handout");
  CHECK_HOLDS(init().output, "update-1" + listed);
  for (const std::string& file : edited)
    CHECK(read_file(mine / ".workbook/backups/update-1" / file) == "my " + file);
  CHECK_HOLDS(run_grader({{"handout", mine}}).errors, "is a workbook with solutions");
}

}  // namespace
}  // namespace workbook::testing
