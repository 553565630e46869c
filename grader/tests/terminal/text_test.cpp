#include <doctest/doctest.h>

#include "process/process.hpp"
#include "report/terminal/layout.hpp"
#include "report/terminal/markdown.hpp"
#include "report/terminal/printer.hpp"
#include "storage/files.hpp"
#include "teaching/quiz_answer.hpp"
#include "tests/support/run_grader.hpp"
#include "text/shell.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

TEST_CASE("Markdown is wrapped, and its figures keep their shape in ASCII") {
  const std::string lesson =
      "# Title\n\nOne *two* `k<<<1, 2>>>` three four five six seven eight nine &amp; 2 × 3.\n\n"
      "1. First, which is long enough to need a second line.\n2. Second\n   - inner\n\n"
      "> Guess.\n\n```text\n┌──┐\n│█→│\n```\n\n| a | b |\n|---|---|\n| 1 | 22 |\n\n<!-- unseen "
      "-->\n";
  CHECK(render_markdown(lesson, {.width = 40}) ==
        "Title\n=====\n\n"
        "One two `k<<<1, 2>>>` three four five\nsix seven eight nine & 2 x 3.\n\n"
        "1. First, which is long enough to need a\n   second line.\n2. Second\n   - inner\n\n"
        "| Guess.\n\n"
        "    +--+\n    |#>|\n\n"
        "a  b\n-  --\n1  22\n");
}

TEST_CASE("a wide table is wrapped within the width") {
  const std::string words = repeated("word ", 30);
  for (const std::string& line :
       split_lines(render_markdown("| a | b |\n|-|-|\n|" + words + "|" + words + "|\n", {}))) {
    CHECK(line.size() <= 80);
  }
}

TEST_CASE("widths count columns, not bytes or colour codes") {
  const Style style{.colour = true, .unicode = true};
  CHECK(display_width(style.paint(Colour::bad, "é漢")) == 3);
  CHECK(displayable("2²⁴ ≤ 64³", {}) == "2^24 <= 64^3");
  CHECK(clipped("漢字漢字", 6, style) == "漢字…");
  CHECK(folded(style.paint(Colour::good, "abc"), 2) ==
        std::vector<std::string>{"\x1b[32mab\x1b[0m", "\x1b[32mc\x1b[0m"});
}

TEST_CASE("a shell reads back each quoted word") {
  for (const std::string word :
       {"plain", "", "one over", "it's", "$HOME `id` !", "a\nb\x1b[2J", "тест *", "~", "\xff"}) {
    const std::string quoted = shell_quoted(word);
    CHECK(quoted.find_first_of("\n\x1b") == std::string::npos);
    CHECK(run_process({.arguments = {"bash", "-c", "printf %s " + quoted}}).output == word);
  }
}

TEST_CASE("quiz answers are read as people write numbers") {
  for (const char* typed : {"1000192", "1,000,192", " 1 000 192 ", "1.000192e6"})
    CHECK(parse_answer(typed) == 1000192);
  for (const char* typed : {"7.06", "7,06"}) CHECK(parse_answer(typed) == 7.06);
  CHECK(parse_answer("0,125") == 0.125);
  for (const char* typed : {"", "four", "nan", "0x10", "2 3", "1e999", "1-2"})
    CHECK_FALSE(parse_answer(typed));
  CHECK(is_right({.answer = 7.0588, .within = 0.01}, 7.06));
  CHECK(answer_text({.answer = 7.0588, .within = 0.01}) == "about 7.06");
  CHECK_FALSE(is_right({.answer = 1e9}, 1e9 + 1));
}

TEST_CASE("a race shows both of its lines and both threads") {
  const TemporaryFolder folder;
  write_file(folder.path() / "k.cu", "\xEF\xBB\xBF  tile[t] = 1;\r\n\r\n\tsum = tile[0];\r\n");
  const Finding race{.kind = FindingKind::race,
                     .where = {"k.cu", 3},
                     .other = {"k.cu", 1},
                     .message = "race on tile[0]",
                     .advice = "Put a barrier between them.",
                     .grid = {2},
                     .block = {8, 8},
                     .thread = ThreadPosition{{1, 0, 0}, {2, 3, 0}},
                     .other_thread = ThreadPosition{{1, 0, 0}, {0, 0, 0}}};
  CHECK(TerminalPrinter{.source_root = folder.path()}.finding(race) ==
        "  k.cu:3: race on tile[0]\n"
        "      1 | tile[t] = 1;\n"
        "        :\n"
        "      3 | sum = tile[0];\n"
        "    line 3: block 1, thread (2, 3)\n"
        "    line 1: block 1, thread (0, 0)\n"
        "    Put a barrier between them.\n");
}

TEST_CASE("no text of a student's reaches the terminal as a control code") {
  const std::string bad = "x\x1b]0;title\a\x1b[2J\r\b\xc2\x9b\xe2\x80\xae\xff";
  const TemporaryFolder folder;
  write_file(folder.path() / "k.cu", "// " + bad);
  const Finding finding{.where = {"k.cu", 1}, .other = {bad, 1}, .message = bad, .advice = bad};
  CellResult cell{
      .id = bad, .verdict = Verdict::fail, .findings = {finding}, .diagnostics = bad + "\n " + bad};
  cell.cases = {{.name = bad,
                 .verdict = Verdict::fail,
                 .variables = {{bad, 1}},
                 .findings = {finding},
                 .output = bad,
                 .remarks = {bad},
                 .not_checked = {bad}},
                {.name = bad, .verdict = Verdict::fail}};
  cell.reported_case = 0;
  const std::string text = TerminalPrinter{{.unicode = true}, folder.path()}.cell(cell);
  CHECK(contains(text, "title"));
  for (const char* code : {"\x1b", "\a", "\r", "\b", "\xc2\x9b", "\xe2\x80\xae", "\xff"})
    CHECK_FALSE(contains(text, code));
}

}  // namespace
}  // namespace workbook::testing
