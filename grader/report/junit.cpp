#include "report/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "report/points.hpp"
#include "report/terminal/printer.hpp"
#include "text/unicode.hpp"

namespace workbook::report {
namespace {

/// Keeps a whole course's report far below the 30 MB that GitLab reads.
constexpr std::size_t kLongestJunitText = 16 << 10;

struct JunitTest {
  std::string name;
  Verdict verdict = Verdict::pass;
  std::vector<Finding> findings;
  std::string detail, output;
};

std::string xml_text(std::string_view text) {
  const std::string_view kept = utf8_prefix(text, kLongestJunitText);
  return terminal_safe(kept) + (kept.size() < text.size() ? "\n[cut at 16 KiB]" : "");
}

void set_attribute(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = xml_text(value).c_str();
}

std::vector<JunitTest> tests_of(const CellResult& cell) {
  const TerminalPrinter printer;
  std::vector<JunitTest> tests;
  std::map<std::string, int> uses;  // GitLab counts only the first test of a name.
  for (const CaseResult& one : cell.cases) {
    std::string name = one.device == DeviceKind::gpu ? one.name + " (gpu)" : one.name;
    if (const int use = ++uses[name]; use > 1) name += fmt::format(" #{}", use);
    tests.push_back({name, one.verdict, one.findings, printer.findings(one.findings), one.output});
  }
  const bool told = std::any_of(tests.begin(), tests.end(), [](const JunitTest& test) {
    return test.verdict != Verdict::pass;
  });
  if (tests.empty() || has_error(cell.findings) || (cell.verdict != Verdict::pass && !told)) {
    JunitTest whole{"(the whole cell)", cell.verdict, cell.findings, printer.cell(cell)};
    for (Finding& note : rule_notes(cell)) {
      note.severity = Severity::error;  // It is why this test fails.
      whole.findings.push_back(std::move(note));
    }
    tests.push_back(std::move(whole));
  }
  return tests;
}

void add_test(pugi::xml_node suite, const CellResult& cell, const JunitTest& test) {
  pugi::xml_node node = suite.append_child("testcase");
  set_attribute(node, "classname", cell.id);
  set_attribute(node, "name", test.name);
  set_attribute(node, "file", cell.file);
  if (test.verdict != Verdict::pass) {
    const auto first =
        std::find_if(test.findings.begin(), test.findings.end(),
                     [](const Finding& finding) { return finding.severity == Severity::error; });
    const bool found = first != test.findings.end();
    pugi::xml_node problem =
        node.append_child(test.verdict == Verdict::unsupported ? "error" : "failure");
    set_attribute(problem, "type", found ? name_of(first->kind) : name_of(test.verdict));
    set_attribute(problem, "message", found ? first->message : name_of(test.verdict));
    problem.text() = xml_text(test.detail).c_str();
  }
  if (!test.output.empty()) node.append_child("system-out").text() = xml_text(test.output).c_str();
}

void add_property(pugi::xml_node properties, const std::string& name, std::string_view value) {
  pugi::xml_node property = properties.append_child("property");
  set_attribute(property, "name", name);
  set_attribute(property, "value", value);
}

void add_counts(pugi::xml_node node) {
  for (const auto& [name, query] :
       {std::pair{"tests", ".//testcase"}, {"failures", ".//failure"}, {"errors", ".//error"}}) {
    node.append_attribute(name) = node.select_nodes(query).size();
  }
}

}  // namespace

std::string to_junit(const Report& report) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  for (const CellResult& cell : report.cells) {
    pugi::xml_node suite = suites.append_child("testsuite");
    set_attribute(suite, "name", cell.id);
    pugi::xml_node properties = suite.append_child("properties");
    add_property(properties, "points", points_text(cell.points));
    add_property(properties, "max_points", points_text(cell.max_points));
    for (const Part& part : cell.parts)
      add_property(properties, "part: " + part.name, part_score_text(part));
    for (const JunitTest& test : tests_of(cell)) add_test(suite, cell, test);
    add_counts(suite);
  }
  add_counts(suites);
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace workbook::report
