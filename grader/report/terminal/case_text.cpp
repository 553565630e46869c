#include "report/terminal/case_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "grading/kept_output.hpp"
#include "report/pictures/output_picture.hpp"
#include "report/terminal/finding_text.hpp"
#include "report/terminal/layout.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

constexpr std::size_t kFurtherFindingsShown = 3;
constexpr std::size_t kPrintedLinesShown = 12;

std::string shape_text(Dim3 shape) {
  return shape.y * shape.z == 1 ? std::to_string(shape.x) : "dim3" + format_position(shape, shape);
}

std::string case_pictures(const CaseResult& result, const TerminalPrinter& printer) {
  const bool rule_on_writers =
      std::any_of(result.findings.begin(), result.findings.end(),
                  [](const Finding& one) { return one.kind == FindingKind::rule && one.element; });
  std::vector<std::string> drawn;
  for (const OutputMap& output : result.outputs) {
    if (output.states.empty()) continue;
    const bool shows_writers = rule_on_writers && output.shape.y * output.shape.z == 1;
    const bool asked_for = printer.whole_case && result.verdict == Verdict::pass;
    if ((drawn.empty() || printer.whole_case) &&
        (shows_trouble(output) || shows_writers || asked_for)) {
      drawn.push_back(draw_output(output, result.launches, printer.style));
    }
  }
  return join(drawn, "\n");
}

std::string printed_text(const std::string& output, const TerminalPrinter& printer) {
  if (output.empty()) return "";
  const Style& style = printer.style;
  std::vector<std::string> lines = split_lines(output);
  const std::string cut_note = is_cut_note(lines.back()) ? lines.back() : "";
  if (!cut_note.empty()) lines.pop_back();
  const std::size_t shown =
      std::min(lines.size(), printer.whole_case ? kKeptLines : kPrintedLinesShown);
  std::string text = "  It printed:\n";
  for (std::size_t i = 0; i < shown; ++i) {
    const std::string line =
        displayable(utf8_prefix(lines[i], kLongestPrintedLine + 1), style, true);
    text += style.paint(Colour::faint, "    | ") + clipped(line, kLongestPrintedLine, style) + "\n";
  }
  if (shown < lines.size()) {
    text +=
        paragraph(fmt::format("and {}{}; {}", cut_note.empty() || printer.whole_case ? "" : "over ",
                              counted(lines.size() - shown, "more line"),
                              printer.whole_case ? "--json has them" : "--case shows more"),
                  style, 4, Colour::faint);
  }
  const bool tells_of_cut = !cut_note.empty() && (printer.whole_case || shown == lines.size());
  return tells_of_cut ? text + paragraph(cut_note, style, 4, Colour::warning) : text;
}

std::string remarks_text(const CaseResult& result, const Style& style) {
  std::string text;
  for (const std::string& remark : result.remarks)
    text += wrapped({{remark}}, style, {"  ", "    "});
  return text;
}

/// A rule's note costs points, though its case passes.
enum class Urgency { error, costly, aside };

Urgency urgency(const Finding& finding) {
  if (finding.severity == Severity::error) return Urgency::error;
  return finding.kind == FindingKind::rule ? Urgency::costly : Urgency::aside;
}

/// The findings after the first are often its effects, so they are brief unless asked for.
std::string further_findings(const std::vector<Finding>& findings, const TerminalPrinter& printer) {
  std::string text;
  std::size_t shown = 0;
  std::size_t left_out = 0;
  std::set<std::string> advised = {findings[0].advice};
  for (std::size_t i = 1; i < findings.size(); ++i) {
    Finding finding = findings[i];
    if (!printer.whole_case &&
        (urgency(finding) == Urgency::aside || ++shown > kFurtherFindingsShown)) {
      ++left_out;
      continue;
    }
    if (!advised.insert(finding.advice).second) finding.advice.clear();
    text += printer.whole_case ? (text.empty() ? "" : "\n") + printer.finding(finding)
                               : finding_in_brief(finding, printer.style) +
                                     paragraph(finding.advice, printer.style, 4, Colour::warning);
  }
  if (left_out == 0) return text;
  return text + paragraph(fmt::format("--case shows {}.", counted(left_out, "more finding")),
                          printer.style, 2, Colour::faint);
}

/// The first error is told in full: the evidence, a picture, and then the likely cause.
std::string failed_case_text(const CaseResult& result, const TerminalPrinter& printer) {
  std::vector<Finding> findings = result.findings;
  std::stable_sort(findings.begin(), findings.end(),
                   [](const Finding& a, const Finding& b) { return urgency(a) < urgency(b); });
  const bool any = !findings.empty();
  return case_heading(result, printer.style) + (any ? printer.evidence(findings[0]) : "") +
         sections({case_pictures(result, printer),
                   any ? paragraph(findings[0].advice, printer.style, 2, Colour::warning) : "",
                   any ? further_findings(findings, printer) : "",
                   printed_text(result.output, printer), remarks_text(result, printer.style)});
}

}  // namespace

std::string sections(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += part.empty() ? "" : "\n" + part;
  return text;
}

std::string case_heading(const CaseResult& result, const Style& style) {
  std::vector<std::string> facts;
  for (const auto& [name, value] : result.variables) {
    const bool whole = value == std::trunc(value);
    facts.push_back(fmt::format("{}\u00a0=\u00a0{:.{}g}", name, value, whole ? 17 : 4));
  }
  if (!result.launches.empty()) {
    const LaunchRecord& launch = result.launches.front();
    const std::string shapes =
        fmt::format("<<<{}, {}>>>", shape_text(launch.grid), shape_text(launch.block));
    const std::size_t more = result.launches.size() - 1;
    facts.push_back(
        replace_all(shapes, " ", "\u00a0") +
        (more == 0 ? "" : fmt::format(" and {} more {}", more, more == 1 ? "launch" : "launches")));
  }
  return wrapped({{fmt::format("case \"{}\"", terminal_safe_line(result.name)), Colour::strong},
                  {result.device == DeviceKind::gpu ? " on the GPU" : ""},
                  {facts.empty() ? "" : ": " + join(facts, ", ")}},
                 style, {"  ", "    "});
}

std::string case_text(const CellResult& cell, const CaseResult& result,
                      const TerminalPrinter& printer) {
  if (result.verdict != Verdict::pass || !rule_notes(cell).empty())
    return failed_case_text(result, printer);
  const std::string remarks = remarks_text(result, printer.style);
  if (!printer.whole_case)
    return remarks.empty() ? "" : case_heading(result, printer.style) + remarks;
  return case_heading(result, printer.style) + remarks +
         sections({case_pictures(result, printer), printed_text(result.output, printer)});
}

}  // namespace workbook
