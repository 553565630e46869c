#include "report/github.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

#include "report/points.hpp"
#include "report/terminal/printer.hpp"
#include "storage/environment.hpp"
#include "text/markup.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook::report {
namespace {

constexpr std::size_t kShownAnnotations = 10;
/// Below the 125,000 characters of a release's notes, which Classroom 50 makes of it, and so far
/// below a step summary's 1 MiB.
constexpr std::size_t kSummaryDetailBytes = 96 << 10;

std::string command_data(std::string_view text) {
  const std::string safe = replace_all(terminal_safe(utf8_prefix(text, 4096)), "##[", "## [");
  return replace_all(replace_all(safe, "%", "%25"), "\n", "%0A");
}

std::string command_property(std::string_view text) {
  return replace_all(replace_all(command_data(text), ":", "%3A"), ",", "%2C");
}

std::string annotation(const CellResult& cell, const Finding& finding) {
  const bool placed = finding.where.line > 0;
  return fmt::format(
      "::{} file={},line={},title={}::{}\n",
      finding.kind == FindingKind::unsupported ? "warning" : "error",
      command_property(placed ? finding.where.file : cell.file), placed ? finding.where.line : 1,
      command_property(fmt::format("{}: {}", cell.id, name_of(finding.kind))),
      command_data(finding.advice.empty() ? finding.message
                                          : finding.message + "\n" + finding.advice));
}

/// One of each kind and place, those of the reported case first.
std::vector<Finding> distinct_errors(const CellResult& cell) {
  std::vector<Finding> errors;
  const auto add = [&](const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) {
      if (finding.severity == Severity::error) add_finding(errors, finding);
    }
  };
  add(cell.findings);
  if (cell.reported_case) add(cell.cases.at(*cell.reported_case).findings);
  for (const CaseResult& one : cell.cases) add(one.findings);
  for (const Finding& note : rule_notes(cell)) add_finding(errors, note);
  return errors;
}

/// The runner is written in C#, which trims Unicode's spaces too.
std::size_t leading_space_bytes(std::string_view line) {
  std::string_view rest = line;
  while (!rest.empty()) {
    const std::size_t passed = line.size() - rest.size();
    const char32_t letter = take_character(rest);
    const bool space = letter <= ' ' || letter == 0x85 || letter == 0xA0 || letter == 0x1680 ||
                       (letter >= 0x2000 && letter <= 0x206F) || letter == 0x3000 ||
                       letter == 0xFEFF;
    if (!space) return passed;
  }
  return line.size();
}

}  // namespace

bool on_github_actions() { return environment_value("GITHUB_ACTIONS") == "true"; }

std::string defuse_log_commands(std::string_view text) {
  std::vector<std::string> lines = split(replace_all(text, "\r", "\\r"), '\n');
  for (std::string& line : lines) {
    const std::size_t start = leading_space_bytes(line);
    if (line.compare(start, 2, "::") == 0) line.insert(start + 1, " ");
    line = replace_all(line, "##[", "## [");
  }
  return join(lines, "\n");
}

std::string github_annotations(const Report& report) {
  std::vector<std::pair<std::size_t, std::string>> ranked;
  for (const CellResult& cell : report.cells) {
    std::size_t rank = 0;
    for (const Finding& error : distinct_errors(cell)) {
      ranked.emplace_back(rank++, annotation(cell, error));
    }
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  ranked.resize(std::min(ranked.size(), kShownAnnotations));
  std::string commands;
  for (const auto& [rank, command] : ranked) commands += command;
  return commands;
}

std::string markdown_summary(const Report& report, const std::filesystem::path& source_root) {
  const TerminalPrinter printer{.source_root = source_root};
  std::string table = fmt::format("### {}\n\n| Cell | Verdict | Points |\n|---|---|--:|\n",
                                  markdown_escaped(trim(printer.totals(report))));
  std::string details;
  for (const CellResult& cell : report.cells) {
    table += fmt::format("| `{}` | {}{} | {}/{} |\n", cell.id, name_of(cell.verdict),
                         cell.has_hidden_cases ? " (has hidden cases)" : "",
                         points_text(cell.points), points_text(cell.max_points));
    const bool has_nothing_to_say = cell.verdict == Verdict::not_started && cell.notice.empty();
    if ((cell.verdict == Verdict::pass && cell.parts.empty()) || has_nothing_to_say) continue;
    const std::string text = terminal_safe(printer.cell(cell));
    const std::size_t share = kSummaryDetailBytes / report.cells.size();
    details += "\n" + markdown_block(utf8_prefix(text, share));
  }
  return table + details + "\n";
}

void tell_github(const Report& report, const std::filesystem::path& source_root) {
  if (!on_github_actions()) return;
  std::fflush(stdout);
  // The runner reads both streams, and standard output may be taken by --json.
  std::fputs(github_annotations(report).c_str(), stderr);
  const std::string summary = environment_value("GITHUB_STEP_SUMMARY");
  if (summary.empty()) return;
  if (!(std::ofstream(summary, std::ios::app)
        << markdown_summary(report, source_root) << std::flush)) {
    fmt::print(stderr, "grader: cannot write the step summary to {}\n", summary);
  }
}

}  // namespace workbook::report
