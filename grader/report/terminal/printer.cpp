// How the terminal shows a cell and a whole report.
#include "report/terminal/printer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/points.hpp"
#include "report/terminal/case_text.hpp"
#include "report/terminal/finding_text.hpp"
#include "report/terminal/layout.hpp"
#include "report/terminal/parts_text.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

constexpr std::size_t kDiagnosticLinesShown = 30;

void add_once(std::vector<std::string>& list, std::string item) {
  if (std::find(list.begin(), list.end(), item) == list.end()) list.push_back(std::move(item));
}

std::string error_kinds(const CaseResult& result) {
  std::vector<std::string> kinds;
  for (const Finding& finding : result.findings) {
    if (finding.severity == Severity::error) add_once(kinds, std::string(name_of(finding.kind)));
  }
  return join(kinds, ", ");
}

/// As in `"ragged" (race)`. The kinds are left out when they are those of the case just told.
std::string failure_summary(const CaseResult& result, const CaseResult* told) {
  const std::string kinds = error_kinds(result);
  const bool alike =
      kinds.empty() || (!result.hidden && told != nullptr && kinds == error_kinds(*told));
  return fmt::format(
      "{}{}{}", result.hidden ? "a hidden case" : '"' + terminal_safe_line(result.name) + '"',
      result.device == DeviceKind::gpu ? " on the GPU" : "", alike ? "" : " (" + kinds + ")");
}

/// The smallest case may be too small to break the rule that matters most.
std::string other_rules_text(const CellResult& cell, const CaseResult* told, const Style& style) {
  if (told == nullptr || cell.verdict == Verdict::pass) return "";
  if (told->verdict != Verdict::pass && error_kinds(*told) != name_of(FindingKind::rule)) return "";
  const auto is_new = [told](const Finding& finding) {
    return finding.kind == FindingKind::rule &&
           std::none_of(told->findings.begin(), told->findings.end(), [&](const Finding& said) {
             // A trap changes a rule's advice, and a case may change its wording.
             return without_numbers(said.advice) == without_numbers(finding.advice) ||
                    without_numbers(said.message) == without_numbers(finding.message);
           });
  };
  for (const CaseResult& result : cell.cases) {
    const auto other = std::find_if(result.findings.begin(), result.findings.end(), is_new);
    if (result.hidden || other == result.findings.end()) continue;
    return case_heading(result, style) + finding_in_brief(*other, style) +
           paragraph(other->advice, style, 4, Colour::warning);
  }
  return "";
}

std::string other_cases_text(const CellResult& cell, const CaseResult* told, const Style& style) {
  constexpr std::size_t kNamed = 3;
  std::vector<std::string> others;
  std::size_t passed = 0;
  for (const CaseResult& result : cell.cases) {
    if (result.verdict == Verdict::pass) {
      ++passed;
    } else if (&result != told) {
      others.push_back(failure_summary(result, told));
    }
  }
  if (passed == cell.cases.size() || (cell.cases.size() == 1 && told != nullptr)) return "";
  std::string text = fmt::format("{} of {} passed.", passed, counted(cell.cases.size(), "case"));
  if (others.size() > kNamed) {
    const std::size_t rest = others.size() - kNamed;
    others.resize(kNamed);
    others.push_back(fmt::format("and {} more", rest));
  }
  if (!others.empty())
    text += fmt::format(" {} {}.", told ? "These also fail:" : "These fail:", join(others, ", "));
  return paragraph(text, style, 2, Colour::faint);
}

/// Those of the cell itself, but for what nvcc's own words say, and on a pass those of its cases.
std::vector<Finding> findings_beside_the_case(const CellResult& cell) {
  std::vector<Finding> findings;
  for (const Finding& finding : cell.findings) {
    const bool said = finding.kind == FindingKind::compile && finding.advice.empty() &&
                      cell.diagnostics.find(finding.message) != std::string::npos;
    if (!said) findings.push_back(finding);
  }
  if (cell.verdict != Verdict::pass) return findings;
  for (const CaseResult& result : cell.cases) {
    if (result.hidden) continue;
    for (Finding note : result.findings) {
      note.count = 0;  // Each case would add its own.
      add_finding(findings, std::move(note));
    }
  }
  for (Finding& finding : findings) finding.count = std::max<std::uint64_t>(finding.count, 1);
  return findings;
}

std::string caveats_text(const CellResult& cell, const Style& style) {
  std::vector<std::string> unchecked;
  std::size_t hidden = 0;
  bool simulated = false;
  for (const CaseResult& result : cell.cases) {
    for (const std::string& what : result.not_checked) add_once(unchecked, what);
    if (result.hidden) ++hidden;
    if (result.device == DeviceKind::sim && result.not_checked.empty()) simulated = true;
  }
  std::string text;
  if (!unchecked.empty()) {
    text += paragraph(
        fmt::format("Not checked{}: {}.", simulated ? " on the GPU" : "", join(unchecked, "; ")),
        style, 2, Colour::faint);
  }
  if (cell.has_hidden_cases && !cell.cases.empty()) {
    text +=
        paragraph(hidden > 0 ? fmt::format("This includes {}.", counted(hidden, "hidden case"))
                             : "This cell also has hidden cases, which count when it is marked.",
                  style, 2, Colour::faint);
  }
  return text;
}

}  // namespace

std::string score_text(double points, double most) {
  return report::points_text(points) + "/" + report::points_text(most);
}

std::string TerminalPrinter::diagnostics(const std::string& words) const {
  const std::vector<std::string> lines = split_lines(trim(words));
  std::string text;
  for (std::size_t i = 0; i < std::min(lines.size(), kDiagnosticLinesShown); ++i) {
    std::string line = displayable(utf8_prefix(lines[i], 2 * kLongestPrintedLine), style, true);
    const bool message = !line.starts_with(' ');
    const Colour colour = line.find("error") != std::string::npos ? Colour::bad : Colour::warning;
    if (message && line.find("): ") != std::string::npos) {
      text += wrapped({{line, colour}}, style, {"  ", "    "});
    } else {
      text += message && !line.empty() ? paragraph(line, style, 2)
              : line.empty()           ? "\n"
                                       : "  " + line + "\n";
    }
  }
  if (lines.size() <= kDiagnosticLinesShown) return text;
  return text + paragraph(fmt::format("and {}; mend the first error first",
                                      counted(lines.size() - kDiagnosticLinesShown, "more line")),
                          style, 2, Colour::faint);
}

std::string TerminalPrinter::headline(const CellResult& cell, std::size_t id_width) const {
  const std::string id = style.paint(Colour::strong, padded(terminal_safe_line(cell.id), id_width));
  const auto line = [&](Colour colour, const char* verdict) {
    return fmt::format("{}  {}  {}\n", id, style.paint(colour, verdict),
                       whole_case ? "(this case only)" : score_text(cell.points, cell.max_points));
  };
  switch (cell.verdict) {
    case Verdict::pass:
      return line(Colour::good, "PASS");
    case Verdict::fail:
      return line(Colour::bad, "FAIL");
    case Verdict::compile_error:
      return line(Colour::bad, "COMPILE ERROR");
    case Verdict::not_started:
      return line(Colour::faint, "NOT STARTED");
    case Verdict::unsupported:
      break;
  }
  return fmt::format("{}  {}\n", id, style.paint(Colour::warning, "UNSUPPORTED"));
}

std::string TerminalPrinter::details(const CellResult& cell, const std::string& repeat) const {
  const CaseResult* told = cell.reported_case ? &cell.cases.at(*cell.reported_case) : nullptr;
  if (told != nullptr && told->hidden) told = nullptr;
  std::string closing = other_cases_text(cell, told, style) + caveats_text(cell, style);
  if (cell.verdict == Verdict::unsupported) {
    closing += paragraph("The grader cannot run this, so it is neither a pass nor your mistake.",
                         style, 2);
  }
  if (!repeat.empty()) closing += "  Repeat: " + style.paint(Colour::code, repeat) + "\n";
  return paragraph(cell.notice, style, 2, Colour::warning) +
         sections({whole_case ? "" : parts_text(cell.parts, style), diagnostics(cell.diagnostics),
                   findings(findings_beside_the_case(cell)),
                   told == nullptr ? "" : case_text(cell, *told, *this),
                   other_rules_text(cell, told, style), closing});
}

std::string TerminalPrinter::cell(const CellResult& cell, const std::string& repeat) const {
  return headline(cell) + details(cell, repeat);
}

std::string TerminalPrinter::totals(const Report& report) const {
  std::size_t passed = 0;
  double points = 0;
  double most = 0;
  double waiting = 0;
  for (const CellResult& cell : report.cells) {
    if (cell.verdict == Verdict::pass) ++passed;
    points += report::rounded_points(cell.points);
    most += cell.max_points;
    for (const Part& part : cell.parts) waiting += part.points ? 0 : part.max_points;
  }
  const std::string text = fmt::format(
      "{} of {} passed, {} points{}", passed, counted(report.cells.size(), "cell"),
      score_text(points, most),
      waiting > 0 ? fmt::format(", and {} not judged yet", report::points_text(waiting)) : "");
  return style.paint(passed == report.cells.size() ? Colour::good : Colour::strong, text) + "\n";
}

std::string TerminalPrinter::report(const Report& report) const {
  std::string text;
  for (const CellResult& result : report.cells) text += cell(result) + "\n";
  return text + totals(report);
}

}  // namespace workbook
