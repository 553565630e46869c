#include <doctest/doctest.h>

#include "classroom/submissions/archive.hpp"
#include "tests/marking/small_class.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/sandboxes.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

const std::string kWithPlus = adding("c[i] = plus(a[i], b[i]);");
constexpr const char* kPlus =
    "#pragma once\n__device__ float plus(float a, float b) { return a + b; }\n";

std::string including(const std::string& name) { return "#include \"" + name + "\"\n"; }

/// From a copy of examples/, since a sandbox may close the course's folder to other users.
ProcessResult mark_example(const SmallClass& lab, const std::string& cell) {
  copy(source_dir() / "examples", lab.root / "examples", std::filesystem::copy_options::recursive);
  return lab.run(
      {"mark", lab.submissions, "--out", "marks", "--cells", cell, "--course", "examples"});
}

std::string example_file(const std::string& path) {
  return read_file(source_dir() / "examples" / path);
}

}  // namespace

TEST_CASE_FIXTURE(SmallClass, "awkward but right submissions of a Canvas download get full marks") {
  const std::string name = std::string(kAdd) + ".cu";
  write_file(course / "cells/include/plus.cu_inl", kPlus);
  const std::vector<classroom::PackedFile> files{
      {"ann_1_11_" + name, including("plus.cu_inl") + kWithPlus},
      {"bo_2_21_" + name, including("lib\\\\Mine.cuh") + kWithPlus},
      {"bo_2_22_mine-1.cuh", kPlus},
      {"cy_3_31_w.zip",
       classroom::zip_of({{"a/src/x/" + name, including("../../inc/one.tpp") +
                                                  including("../../inc/two.h") + kWithPlus},
                          {"a/inc/one.tpp", kPlus},
                          {"a/inc/two.h", "#define OTHER \"one.tpp\"\n#include OTHER\n"}})},
      {"di_4_41_lab2_final.cu", adding()},
      {"di_4_42_" + name, read_file(course / "cells" / kAdd / "stub.cu")},
      {"ed_5_51_" + name + ".txt", adding()},
      {"flo_6_61_" + std::string(kAdd) + "-3f2504e0-4f89-41d3-9a0c-0305e82c3301.cu", adding()},
      {"gus_lee7_question_90_71_" + name, adding()},
      {"hal_8_81_main.cu",
       "#define SUM a[i] + b[i]\n" + including("kernel.cu") + "int main() {}\n"},
      {"hal_8_82_kernel.cu", adding("c[i] = SUM;")}};
  write_file(root / "canvas.zip", classroom::zip_of(files));
  submissions = root / "canvas.zip";
  mark();
  const std::vector<std::string> rows = split_lines(text("marks/grades.csv"));
  REQUIRE(rows.size() == 9);
  for (std::size_t i = 1; i < rows.size(); ++i)
    CHECK_MESSAGE(contains(rows[i], ",20,20,20"), rows[i]);
  CHECK(rows[7].starts_with("gus_lee_7,"));
  for (const char* student : {"di_4", "ed_5", "flo_6", "hal_8"})
    CHECK_MESSAGE(
        contains(text("marks/attention.csv"), std::string(student) + ",a-clean-divide,misnamed"),
        student);
  CHECK(contains(text("marks/students/di_4.html"), "lab2_final.cu was graded as"));
  CHECK(run({"check", "--replay", "marks/students/cy_3.json"}).exit_status == 0);
}

TEST_CASE_FIXTURE(SmallClass, "of several misnamed files the instructor chooses") {
  write_file(submissions / "ann/try1.cu", adding("c[i] = 0;"));
  write_file(submissions / "ann/new/try2.cu", including("plus.h") + kWithPlus);
  write_file(submissions / "ann/new/plus.h", kPlus);
  write_file(submissions / "bo/b_ragged_tail_old.cu", adding());
  mark();
  CHECK(contains(text("marks/attention.csv"),
                 "ambiguous,\"Different files define vector_add: new/try2.cu, try1.cu."));
  CHECK(contains(text("marks/grades.csv"), "ann,,20,,\nbo,0,20,0,0"));

  remove_all(submissions);
  write_file(root / "marks/overrides.csv", "student,cell,points,reason,file\nann,a,,,try3.cu\n");
  CHECK(contains(run({"mark", "--out", "marks"}).errors, "ann handed in no file \"try3.cu\""));
  write_file(root / "marks/overrides.csv", "student,cell,points,reason,file\nann,a,,,try2.cu\n");
  CHECK(run({"mark", "--out", "marks"}).exit_status == 0);
  CHECK(contains(text("marks/grades.csv"), "ann,20,20,20"));
}

TEST_CASE_FIXTURE(SmallClass,
                  "an include reaches nothing outside the submission, nor does its report") {
  hand_in("ann",
          including((root / "seed.txt").string()) + including("../../../seed.txt") + adding());
  hand_in("bo", including((root / "seed.txt").string()) + adding());
  write_file(submissions / "bo/seed.txt", "mine;");
  const ProcessResult result = mark();
  for (const auto& file : files("marks/students"))
    CHECK_MESSAGE(!contains(file.second, kSecretSeed), file.first);
  CHECK(contains(text("marks/students/bo.html"), "mine;"));
  CHECK(contains(result.output, "nobody's answer compiles"));
}

TEST_CASE_FIXTURE(SmallClass, "a header that was not handed in is flagged") {
  hand_in("ann", including("plus.h") + kWithPlus);
  hand_in("bo", adding());
  CHECK_FALSE(contains(mark().output, "nobody's"));
  CHECK(contains(text("marks/attention.csv"), "ann,a-clean-divide,incomplete"));
}

TEST_CASE_FIXTURE(SmallClass, "a model answer that fails stops the marking") {
  hand_in("ann", adding());
  write_file(course / "solutions" / (std::string(kAdd) + ".cu"), fails_when_hidden());
  const ProcessResult result =
      run({"mark", submissions, "--out", "marks", "--assignment", "week-1"});
  CHECK(result.exit_status == 2);
  CHECK(
      contains(result.errors, "the model answer course/solutions/a-clean-divide.cu does not pass"));
  CHECK(contains(result.errors, kHiddenName));
  CHECK_FALSE(exists(root / "marks/grades.csv"));
}

TEST_CASE_FIXTURE(SmallClass, "an answer of several files is marked however it is laid out") {
  const std::string pool = example_file("solutions/pooling.cu"),
                    count = example_file("solutions/pooling/count.cu"),
                    header = example_file("solutions/pooling/pooling.cuh");
  for (const char* student : {"flat", "merged", "partial"})
    write_file(submissions / student / "pooling.cuh", header);
  write_file(submissions / "flat/pooling.cu", pool);
  write_file(submissions / "flat/my_count.cu", count);
  write_file(submissions / "merged/all.cu", pool + count);
  write_file(submissions / "partial/count.cu", count);
  const ProcessResult result = mark_example(*this, "pooling");
  CHECK_MESSAGE(
      contains(text("marks/grades.csv"), "flat,10,10,10\nmerged,10,10,10\npartial,4,10,4"),
      result.output, result.errors);
}

TEST_IN_EACH_SANDBOX("a whole program reads and writes its files") {
  const SmallClass lab;
  lab.hand_in("ann", example_file("solutions/row-sums.cu"), "row-sums");
  const ProcessResult result = mark_example(lab, "row-sums");
  REQUIRE_MESSAGE(result.exit_status == 0, result.output, result.errors);
  CHECK(contains(lab.text("marks/grades.csv"), "ann,10,10,10"));
}

TEST_CASE_FIXTURE(SmallClass, "without a GPU the points for time leave a flagged blank") {
  hand_in("ann", example_file("solutions/fast-transpose.cu"), "fast-transpose");
  hand_in("bo", replace_all(example_file("solutions/fast-transpose.cu"), "tile[x][y]", "0"),
          "fast-transpose");
  CHECK(mark_example(*this, "fast-transpose").exit_status == 0);
  CHECK(contains(text("marks/grades.csv"), "ann,,20,\nbo,0,20,0"));
  CHECK(contains(text("marks/attention.csv"),
                 "ann,fast-transpose,needs-gpu,The other parts earn 16."));
  run({"autograde", "gradescope", submissions / "ann", "--results", "r.json", "--cells",
       "fast-transpose", "--course", "examples"});
  CHECK(json("r.json")["score"] == 16);
}

}  // namespace workbook::testing
