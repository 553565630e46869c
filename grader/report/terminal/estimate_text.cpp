#include "report/terminal/estimate_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "report/profile_summary.hpp"
#include "report/terminal/case_text.hpp"
#include "report/terminal/layout.hpp"
#include "report/terminal/listing_text.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

constexpr std::size_t kFactLabelWidth = 14, kUnitWidth = 19;

/// Rows of text in a column, with the label before the first.
class LabelledRows {
 public:
  LabelledRows(std::string_view label, std::size_t indent, const Style& style)
      : style_(style),
        blank_(indent + kFactLabelWidth, ' '),
        lead_(std::string(indent, ' ') +
              style.paint(Colour::faint, padded(label, kFactLabelWidth))) {}

  std::string wrap(const std::string& text, Colour colour = Colour::plain) {
    return wrapped({{text, colour}}, style_, {std::exchange(lead_, blank_), blank_});
  }
  /// `row` is displayable.
  std::string clip(const std::string& row) {
    return clipped(std::exchange(lead_, blank_) + row, style_.width, style_) + "\n";
  }

 private:
  const Style& style_;
  std::string blank_, lead_;
};

std::string share_text(double share) { return fmt::format("{:>3.0f}%", share * 100); }

std::string busy_units_text(const Estimate& estimate, std::size_t indent, const Style& style) {
  LabelledRows rows("Busy", indent, style);
  std::string text;
  for (const Estimate::Use& use : report::main_uses(estimate)) {
    const auto percent = std::lround(std::clamp(use.share, 0.0, 1.0) * 100);
    text += rows.clip(padded(report::unit_text(use.unit), kUnitWidth) + share_text(use.share) +
                      " " + filled_bar(percent, 100, style));
  }
  return text;
}

std::string costly_lines_text(const Estimate& estimate, const report::SourceLines& sources,
                              std::size_t indent, const Style& style) {
  const std::vector<Estimate::Line> lines = report::costliest_lines(estimate);
  LabelledRows rows("Costly lines", indent, style);
  std::string text, file;
  for (const auto& [where, share] : lines) {
    if (where.line == 0) {
      text += rows.clip(share_text(share) + "  " + report::kNoLineText);
      continue;
    }
    if (std::exchange(file, where.file) != where.file)
      text += rows.wrap(terminal_safe_line(file), Colour::faint);
    text += rows.clip(fmt::format("{} {:>4} | {}", share_text(share), where.line,
                                  displayable(sources.at(where), style)));
  }
  return text;
}

std::string group_text(const report::LaunchGroup& group, const report::SourceLines& sources,
                       std::size_t indent, const Style& style) {
  std::string text = code_line(report::launch_text(*group.slowest), Colour::strong,
                               {std::string(indent, ' '), std::string(indent + 4, ' ')}, style);
  indent += 2;
  for (const report::Fact& fact : report::facts_of(group))
    text += LabelledRows(fact.label, indent, style).wrap(fact.text);
  text += busy_units_text(*group.estimate, indent, style);
  text += costly_lines_text(*group.estimate, sources, indent, style);
  for (const std::string& advice : group.estimate->advice)
    text += LabelledRows("Try", indent, style).wrap(advice, Colour::warning);
  return text;
}

/// Each part follows a blank line.
std::string groups_text(const report::LaunchSummary& summary,
                        const std::map<std::string, std::string>& texts, std::size_t indent,
                        const Style& style) {
  if (summary.groups.empty()) return "";
  const report::SourceLines sources(texts);
  std::string text;
  for (const report::LaunchGroup& group : summary.groups)
    text += "\n" + group_text(group, sources, indent, style);
  if (summary.other_launches > 0)
    text += "\n" + paragraph(report::others_text(summary), style, indent);
  return text;
}

std::string estimate_footnote(std::size_t indent, const Style& style) {
  return "\n" +
         paragraph(
             "Times are estimates from a model of the card, not measurements: each is of "
             "one kernel alone, from a cold cache. A line's share is of the limit that binds.",
             style, indent, Colour::faint);
}

std::string benchmark_totals_text(const CellProfile& profile, const report::LaunchSummary& answer,
                                  const Style& style) {
  const report::LaunchSummary model = report::summarise(profile.model);
  std::string text = wrapped(
      {{fmt::format("Estimated on the {} at the benchmark size", report::card_text(profile.card)),
        Colour::strong},
       {": " + report::variables_text(profile.variables)}},
      style, {"  ", "    "});
  const auto total = [](const report::LaunchSummary& summary) {
    return report::duration_text(summary.seconds) +
           (summary.launches > 1 ? fmt::format(" in {} launches", summary.launches) : "");
  };
  if (answer.launches > 0) {
    const std::string ratio = report::comparison_text(answer.seconds, model.seconds);
    text += LabelledRows("Your answer", 4, style)
                .wrap(total(answer) + (ratio.empty() ? "" : ", " + ratio));
  }
  if (model.launches > 0) text += LabelledRows("Model answer", 4, style).wrap(total(model));
  return text;
}

}  // namespace

std::string estimates_text(const ProgramResult& program, bool with_assembly, const Style& style) {
  const report::LaunchSummary summary = report::summarise(program.run.launches);
  std::string text = groups_text(summary, program.sources, 0, style);
  std::uint64_t launched = 0;
  for (const KernelTotals& kernel : program.kernels) launched += kernel.launches;
  if (summary.groups.size() > 1 || (summary.launches > 0 && launched > summary.launches)) {
    const std::string which = launched > summary.launches
                                  ? fmt::format("{} of the {}", summary.launches, launched)
                                  : fmt::format("all {}", summary.launches);
    text += "\n" + paragraph(fmt::format("Estimated for {} launches: {}.", which,
                                         report::duration_text(summary.seconds)),
                             style);
  }
  if (summary.launches > 0) text += estimate_footnote(0, style);
  if (with_assembly) text += listings_text(program.listings, program.sources, 0, style);
  return text;
}

std::string cell_profile_text(const CellResult& cell, bool with_assembly, const Style& style) {
  if (!cell.profile) return "";
  const CellProfile& profile = *cell.profile;
  report::LaunchSummary answer = report::summarise(profile.answer);
  std::string text;
  if (!profile.variables.empty()) text += "\n" + benchmark_totals_text(profile, answer, style);
  if (!profile.problem.empty())
    text += "\n" + paragraph(profile.problem, style, 2, Colour::warning);
  if (const CaseResult* largest = report::largest_estimated_case(cell);
      answer.launches == 0 && largest != nullptr) {
    answer = report::summarise(largest->launches);
    text += "\n" +
            paragraph(profile.variables.empty()
                          ? "This cell has no benchmark size, so this is of its largest case."
                          : "This is of the largest case instead.",
                      style, 2) +
            case_heading(*largest, style);
  }
  text += groups_text(answer, profile.sources, 2, style);
  if (text.empty()) return "\n" + paragraph("No kernel ran, so there is no estimate.", style, 2);
  if (answer.launches > 0) text += estimate_footnote(2, style);
  if (with_assembly) text += listings_text(profile.listings, profile.sources, 2, style);
  return text;
}

}  // namespace workbook
