#include "classroom/submissions/answer_choice.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "storage/files.hpp"
#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

using Texts = std::map<std::string, std::string>;

/// A marking of "one", whose entry is f, and "duo", with g in its first file and h in more.cu.
struct TwoCells {
  TemporaryFolder folder;
  std::vector<Cell> cells{{{.id = "one",
                            .stub = folder.path() / "one/stub.cu",
                            .include_dirs = {folder.path() / "one/include"}}},
                          {{.id = "duo", .stub = folder.path() / "duo/stub.cu"}}};

  TwoCells() {
    write_file(cells[0].stub, "void f() {}");
    write_file(folder.path() / "one/include/given.inl", "");
    write_file(cells[1].stub, "void g() {}");
    write_file(folder.path() / "duo/stub/more.cu", "void h() {}");
    cells[0].entry = "f";
    cells[1].files = {"more.cu"};
    cells[1].entries.resize(2);
    cells[1].entries[0].entry = "g";
    cells[1].entries[1].entry = "h";
  }

  AnswerFile answer(std::size_t cell, const Texts& texts, const std::string& chosen = "") const {
    HandedFiles handed{.sources = folder.path() / "sources"};
    for (const auto& [path, text] : texts)
      handed.files.push_back({split(path, '/'), handed.keep(text)});
    std::ranges::sort(handed.files, {}, &HandedFile::path);
    const CourseCells course{cells, {"one", "duo", "other"}};
    return chosen.empty() ? choose_answer(handed, cells[cell], course)
                          : named_answer(handed, cells[cell], course, chosen);
  }

  Texts others(const AnswerFile& found) const {
    Texts texts;
    for (const auto& [place, hash] : found.others)
      texts[place] = read_file(kept_source(folder.path() / "sources", hash));
    return texts;
  }
};

constexpr const char *kF = "void f() { 1; }", *kG = "void g() { 1; }", *kH = "void h() { 1; }";

}  // namespace

TEST_CASE_FIXTURE(TwoCells, "a workbook's solutions are never the student's") {
  CHECK(answer(0, {{"cells/course.yaml", ""}, {"solutions/one.cu", kF}}).state ==
        AnswerFile::State::ambiguous);
  CHECK(answer(0,
               {{"exercises/one.cu", "#include \"../solutions/one.cu\""}, {"solutions/one.cu", kF}})
            .others.empty());
  CHECK(answer(0, {{"solutions/one.cu", kF}}).file == "solutions/one.cu");
}

TEST_CASE_FIXTURE(TwoCells, "work wins over a stub or a backup, and a rival is named") {
  CHECK(others(answer(1, {{"duo.cu", kG}, {"duo/more.cu", "void h() {}"}, {"more.cu.txt", kH}})) ==
        Texts{{"exercises/duo/more.cu", kH}});
  CHECK(answer(0, {{"lab.cu", kF}, {"lab.cu~", "void f() { 2; }"}}).file == "lab.cu");
  CHECK(answer(0, {{"one.cu", "void f() { return; }"}, {"final.cu", kF}}).passed_over ==
        "one.cu was graded, and f is also in final.cu.");
}

TEST_CASE_FIXTURE(TwoCells,
                  "one file may answer two cells of the marking, but no other cell's does") {
  CHECK(answer(0, {{"duo.cu", std::string(kG) + kF}}).file == "duo.cu");
  CHECK(answer(0, {{"other.cu", kF}}).state == AnswerFile::State::missing);
}

TEST_CASE_FIXTURE(TwoCells, "an instructor's main does not make a student's the answer") {
  cells[0].entry = "main";
  cells[0].links = {folder.path() / "one/include/main.cpp"};
  write_file(cells[0].links[0], "int main() {}");
  CHECK(answer(0, {{"one.cu", kF}, {"main.cpp", "int main() {}"}}).file == "one.cu");
  CHECK(answer(0, {{"mine.cu", kF}, {"main.cpp", "int main() {}"}}).file == "mine.cu");
}

TEST_CASE_FIXTURE(TwoCells, "headers are found by brackets, and by the path into a workbook") {
  const std::string source =
      "#include <my.h>\n#include <time.h>\n#include \"../cells/one/include/given.inl\"\n";
  CHECK(others(answer(
            0, {{"one.cu", source + kF}, {"inc/my.h", "mine"}, {"time.h", "not the system's"}})) ==
        Texts{{"exercises/one/my.h", "mine"},
              {"cells/one/include/given.inl", "#include <given.inl>\n"}});
}

TEST_CASE_FIXTURE(TwoCells, "the instructor may choose a further file or a header") {
  const Texts two_further{{"duo.cu", kG}, {"more.cu", "void h() { 2; }"}, {"more (1).cu", kH}};
  CHECK(answer(1, two_further).state == AnswerFile::State::ambiguous);
  CHECK(answer(1, two_further, "more (1).cu").file == "duo.cu");
  CHECK(others(answer(1, two_further, "more (1).cu")) == Texts{{"exercises/duo/more.cu", kH}});
  const Texts two_headers{
      {"one.cu", std::string("#include \"x.h\"\n") + kF}, {"a/x.h", "a"}, {"b/x.h", "b"}};
  CHECK(others(answer(0, two_headers, "b/x.h")) == Texts{{"exercises/x.h", "b"}});
}

}  // namespace workbook::classroom
