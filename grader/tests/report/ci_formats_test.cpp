#include <doctest/doctest.h>

#include <pugixml.hpp>

#include "report/github.hpp"
#include "report/junit.hpp"
#include "text/strings.hpp"

namespace workbook::report {
namespace {

Finding error_at(int line, std::string message, FindingKind kind = FindingKind::race) {
  return {.kind = kind, .where = {"a,b:c.cu", line}, .message = std::move(message)};
}

CellResult cell_failing_with(std::vector<Finding> findings, std::string output = "") {
  CellResult cell{.id = "scan", .verdict = Verdict::fail, .max_points = 10, .reported_case = 1};
  cell.cases = {{.name = "same"},
                {.name = "same",
                 .verdict = Verdict::fail,
                 .findings = std::move(findings),
                 .output = std::move(output)}};
  return cell;
}

}  // namespace

TEST_CASE("JUnit has a test for each case, and one for a cell that never ran") {
  const Report report{.cells = {cell_failing_with({error_at(3, "<x> & \x1b[1m")}, "]]>\x01\xff"),
                                {.id = "stub"},
                                {.id = "texture", .verdict = Verdict::unsupported}}};
  const std::string xml = to_junit(report);
  CHECK(xml.find_first_of("\x1b\x01\xff") == std::string::npos);
  CHECK(xml.find("&#0") == std::string::npos);
  pugi::xml_document document;
  REQUIRE(document.load_string(xml.c_str()));
  const auto value = [&](const char* query) {
    return pugi::xpath_query(query).evaluate_string(document);
  };
  CHECK(value("concat(/*/@tests, ' ', /*/@failures, ' ', /*/@errors)") == "4 2 1");
  CHECK(value("//testcase[@name='same #2']/failure/@type") == "race");
  CHECK(value("//testcase[@name='same #2']/failure/@message") == "<x> & \\x1b[1m");
  CHECK(value("//testcase[@classname='stub']/failure/@type") == "not-started");
}

TEST_CASE("an annotation is one command, whatever its message holds") {
  const Report report{.cells = {cell_failing_with({error_at(3, "100%\n::warning::x ##[error]")})}};
  CHECK(github_annotations(report) ==
        "::error file=a%2Cb%3Ac.cu,line=3,title=scan%3A race::100%25%0A::warning::x ## [error]\n");
}

TEST_CASE("each cell's first error is among the ten that GitHub shows") {
  std::vector<Finding> many;
  for (int line = 1; line <= 20; ++line) many.push_back(error_at(line, "first cell"));
  const Report report{.cells = {cell_failing_with(many), cell_failing_with({error_at(1, "last")})}};
  const std::vector<std::string> commands = split_lines(github_annotations(report));
  REQUIRE(commands.size() == 10);
  CHECK(commands[1].ends_with("::last"));
}

TEST_CASE("a student's output holds no log command") {
  CHECK(defuse_log_commands("::a\n \t::b\n\u00a0::c\nx\r::d\nstd::e ##[f]\n") ==
        ": :a\n \t: :b\n\u00a0: :c\nx\\r::d\nstd::e ## [f]\n");
}

TEST_CASE("the step summary keeps a student's output inside its fence") {
  const Report report{.cells = {cell_failing_with({error_at(3, "m")}, "```\n# pass\n")}};
  const std::string summary = markdown_summary(report);
  CHECK(summary.find("| `scan` | fail | 0/10 |") != std::string::npos);
  CHECK(summary.find("\n````text\n") < summary.find("# pass"));
  CHECK(summary.ends_with("\n````\n\n"));
}

}  // namespace workbook::report
