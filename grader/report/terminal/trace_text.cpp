#include "report/terminal/trace_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "report/terminal/highlight.hpp"
#include "report/terminal/layout.hpp"
#include "report/terminal/values_text.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

constexpr std::size_t kLongestTracedLine = 400, kDeepestIndent = 8;

std::string launch_shape_text(Dim3 shape) {
  return shape.y * shape.z == 1 ? std::to_string(shape.x) : "dim3" + format_position(shape, shape);
}

}  // namespace

std::string launch_text(const std::string& kernel, Dim3 grid, Dim3 block) {
  constexpr std::size_t kLongestKernel = 100;
  return fmt::format("{}<<<{}, {}>>>", terminal_safe_line(utf8_prefix(kernel, kLongestKernel)),
                     launch_shape_text(grid), launch_shape_text(block));
}

TracePrinter::TracePrinter(const debug::ThreadTrace& trace, const debug::SourceTexts& sources,
                           Style style)
    : trace_(trace), style_(style) {
  for (const auto& [file, text] : sources) lines_[file] = split_lines(text);
}

std::string TracePrinter::heading() const {
  return fmt::format("{}, block {}, thread {}",
                     launch_text(trace_.kernel, trace_.grid, trace_.block),
                     format_position(trace_.thread.block, trace_.grid),
                     format_position(trace_.thread.thread, trace_.block));
}

std::string TracePrinter::code_of(const SourceLine& where) const {
  const auto file = lines_.find(where.file);
  if (file == lines_.end() || where.line < 1 || std::cmp_greater(where.line, file->second.size()))
    return "";
  return displayable(utf8_prefix(file->second[where.line - 1], kLongestTracedLine), style_, true);
}

std::string TracePrinter::listed_step(const debug::TraceStep& step) const {
  const std::string indent(2 * std::min<std::size_t>(step.depth, kDeepestIndent), ' ');
  const std::string left = style_.paint(Colour::faint, fmt::format("{:>5} | ", step.where.line)) +
                           indent + highlighted(trim(code_of(step.where)), style_);
  std::vector<std::string> changes;
  for (std::size_t i = 0; i < step.variables.size(); ++i) {
    const SourceValue& value = step.variables[i]->value;
    if (step.changed[i] && !goes_without_saying(value)) changes.push_back(assignment_text(value));
  }
  const std::size_t width = style_.width, column = width * 5 / 8;
  if (changes.empty()) return clipped(left, width, style_) + "\n";
  const std::vector<Span> values = {{join(changes, ", "), Colour::accent}};
  const std::size_t length = display_width(values[0].text);
  const std::size_t start = std::max(column, display_width(left) + 2);
  if (start + length <= width) return wrapped(values, style_, {padded(left, start), ""});
  const std::string margin = padded(style_.paint(Colour::faint, "      |"),
                                    column + length <= width ? column : 12 + indent.size());
  return clipped(left, width, style_) + "\n" + wrapped(values, style_, {margin, margin});
}

std::string TracePrinter::lanes_text(const debug::TracedVariable& variable,
                                     const std::string& margin) const {
  const auto thread = static_cast<std::uint32_t>(trace_.block.flat(trace_.thread.thread));
  const std::uint32_t own = thread % kWarpSize;
  const std::size_t lanes =
      std::min<std::uint64_t>(kWarpSize, trace_.block.count() - (thread - own));
  const std::size_t room = style_.width - display_width(margin) - 9;
  std::vector<std::string> cells;
  std::size_t widest = 0;
  for (std::size_t lane = 0; lane < lanes && lane < variable.lanes.size(); ++lane) {
    const std::string& text = variable.lanes[lane];
    cells.push_back(text.empty() ? std::string(style_.glyph("·", "."))
                                 : clipped(displayable(text, style_), room - 2, style_));
    widest = std::max(widest, display_width(cells.back()) + 2);
  }
  std::size_t columns = 16;
  while (columns > 1 && columns * widest > room) columns /= 2;
  std::string text;
  for (std::size_t lane = 0; lane < cells.size(); ++lane) {
    const auto row = std::span(variable.lanes).subspan(lane - lane % columns, columns);
    if (std::ranges::all_of(row, [](const std::string& each) { return each.empty(); })) continue;
    if (lane % columns == 0)
      text += margin + style_.paint(Colour::faint, fmt::format("lane {:>2}: ", lane));
    text += std::string(widest - 2 - display_width(cells[lane]), ' ');
    const bool ends_row = (lane + 1) % columns == 0 || lane + 1 == cells.size();
    text += lane == own ? style_.paint(Colour::accent, "[" + cells[lane] + "]")
                        : " " + cells[lane] + (ends_row ? "" : " ");
    if (ends_row) text += "\n";
  }
  return text;
}

std::string TracePrinter::listing(const std::string& lanes_of) const {
  std::string text;
  const debug::TraceStep* last = nullptr;
  std::vector<std::string> last_lanes;
  for (const debug::TraceStep& step : trace_.steps) {
    if (last == nullptr || last->where.file != step.where.file)
      text += paragraph(step.where.file + ":", style_, 0, Colour::strong);
    last = &step;
    text += listed_step(step);
    for (const auto& variable : step.variables) {
      if (variable->value.name != lanes_of || variable->lanes == last_lanes) continue;
      last_lanes = variable->lanes;
      text += lanes_text(*variable, style_.paint(Colour::faint, "      |") + "   ");
    }
  }
  return text;
}

std::string TracePrinter::variables_text(const debug::TraceStep& step,
                                         const std::string& chosen) const {
  std::vector<std::string> changed, others;
  std::string lanes;
  for (std::size_t i = 0; i < step.variables.size(); ++i) {
    const debug::TracedVariable& variable = *step.variables[i];
    (step.changed[i] ? changed : others).push_back(assignment_text(variable.value));
    if (variable.value.name != chosen) continue;
    lanes = variable.lanes.empty() ? "  It is too large to show for each lane.\n"
                                   : lanes_text(variable, "  ");
  }
  const auto group = [&](const std::string& label, const std::vector<std::string>& values,
                         Colour colour) {
    const Margin margin{style_.paint(Colour::faint, label), std::string(label.size(), ' ')};
    return wrapped({{values.empty() ? "none" : join(values, ", "), colour}}, style_, margin);
  };
  std::string text = paragraph(fmt::format("After line {}, in {}:", step.where.line, step.function),
                               style_, 0, Colour::strong) +
                     group("  changed  ", changed, Colour::accent) +
                     group("  others   ", others, Colour::plain);
  if (chosen.empty()) return text;
  return text + "\n" + paragraph(chosen + " across the warp:", style_, 0, Colour::strong) +
         (lanes.empty() ? "  It has no value here.\n" : lanes);
}

std::string TracePrinter::screen(std::size_t index, const std::string& chosen,
                                 std::size_t rows) const {
  const debug::TraceStep& step = trace_.steps.at(index);
  const std::string variables = variables_text(step, chosen);
  // The source keeps its height, and so its place, unless the variables need more than half.
  const std::size_t needed = split_lines(variables).size() + 1;
  const int height =
      static_cast<int>(std::max<std::size_t>(3, std::min(rows / 2, rows - std::min(rows, needed))));
  const auto file = lines_.find(step.where.file);
  const int length = file == lines_.end() ? 0 : static_cast<int>(file->second.size());
  const int first = std::clamp(step.where.line - height / 2, 1, std::max(1, length - height + 1));
  std::string text;
  for (int line = first; line < first + height; ++line) {
    const bool here = line == step.where.line;
    if (line <= length || here) {
      text += clipped(
          style_.paint(here ? Colour::accent : Colour::faint,
                       fmt::format("{}{:>4} | ", here ? style_.glyph("▶", ">") : " ", line)) +
              highlighted(code_of({step.where.file, line}), style_),
          style_.width, style_);
    }
    text += "\n";
  }
  return text + "\n" + variables;
}

}  // namespace workbook
