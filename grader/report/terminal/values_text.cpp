#include "report/terminal/values_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

std::string origin_text(const Finding& finding, const ValueOrigin& origin) {
  const std::string what = origin.kind == "nan" ? "NaN" : origin.kind;
  const std::string place = origin.where.file == finding.where.file
                                ? fmt::format("line {}", origin.where.line)
                                : fmt::format("{}:{}", origin.where.file, origin.where.line);
  // Another launch's shape is not known here, so a position shows the axes that it uses.
  const bool same_launch = origin.kernel == finding.kernel;
  const auto position = [&](Dim3 at, Dim3 shape) {
    if (!same_launch) shape = {};
    return format_position(at, {shape.x, std::max(shape.y, at.y + 1), std::max(shape.z, at.z + 1)});
  };
  return fmt::format("The {} first arose on {}, in {}block {}, thread {}: {}.", what, place,
                     same_launch ? "" : origin.kernel + ", ",
                     position(origin.thread.block, finding.grid),
                     position(origin.thread.thread, finding.block), origin.message);
}

}  // namespace

std::string assignment_text(const SourceValue& value) {
  constexpr std::size_t kLongestValue = 400, kLongestUnbroken = 36;
  const std::string whole = value_text(value);
  const std::string text = terminal_safe_line(
      fmt::format("{} = {}{}", utf8_prefix(value.name, kLongestValue),
                  utf8_prefix(whole, kLongestValue), whole.size() > kLongestValue ? " ..." : ""));
  return text.size() > kLongestUnbroken ? text : replace_all(text, " ", kUnbreakableSpace);
}

bool goes_without_saying(const SourceValue& value) { return value.text == value.name + " + 0"; }

std::string finding_values_text(const Finding& finding, const Style& style) {
  constexpr std::size_t kMostShownValues = 40;
  std::vector<std::string> values;
  for (const SourceValue& value : finding.values) {
    if (!goes_without_saying(value)) values.push_back(assignment_text(value));
  }
  if (values.size() > kMostShownValues) {
    values.erase(values.begin(), values.end() - kMostShownValues);
    values.insert(values.begin(), "...");
  }
  std::string text;
  if (!values.empty()) {
    const bool two_lines = finding.other.line != 0 && finding.other != finding.where;
    const std::string lead = two_lines ? fmt::format("at line {}: ", finding.where.line)
                             : finding.other_thread ? "the first has "
                                                    : "with ";
    text = wrapped({{lead}, {join(values, ", "), Colour::code}}, style, {"    ", "      "});
  }
  for (const ValueOrigin& origin : finding.origins)
    text += wrapped({{origin_text(finding, origin)}}, style, {"    ", "      "});
  return text;
}

}  // namespace workbook
