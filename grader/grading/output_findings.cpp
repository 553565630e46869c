#include "grading/output_findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "grading/pictures.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

struct Mismatches {
  std::uint64_t first = 0, count = 0;
};

std::string others_text(const Mismatches& mismatches, std::uint64_t elements) {
  return mismatches.count == 1
             ? ""
             : fmt::format("; the same goes for {} of {} elements", mismatches.count, elements);
}

std::vector<std::uint64_t> coordinates_of(std::uint64_t index, const ArrayShape& shape) {
  std::vector<std::uint64_t> place;
  for (const std::uint32_t extent : shape.extents) {
    const std::uint32_t side = place.empty() ? shape.sides.x : extent;
    place.push_back(index % side);
    index /= side;
  }
  return place;
}

std::string wrong_value_text(const Comparison& comparison, const std::string& element,
                             std::uint64_t index, std::size_t field) {
  const std::string got = comparison.got_text(index, field),
                    expected = comparison.expected_text(index, field);
  if (comparison.parameter.any_order) {
    return fmt::format("{} is {}, which is one too many, and {} is missing", element, got,
                       expected);
  }
  std::string text = fmt::format("{} is {}, expected {}", element, got, expected);
  if (!comparison.is_computed(index)) return text;
  // A near miss looks like a right answer, unless the bound is given.
  constexpr double kNear = 1e4;
  const double bound = comparison.bound(index, field);
  if (std::abs(comparison.got(index, field) - comparison.expected(index, field)) < kNear * bound) {
    text += fmt::format(" within {:.1e}", bound);
  }
  return text;
}

std::string mismatch_text(const ArrayEvidence& array, ElementState state, std::uint64_t index) {
  const Comparison& comparison = array.comparison;
  const std::size_t field = comparison.telling_field(index);
  const std::string element =
      array.element_text(index, comparison.parameter.type.fields[field].name);
  if (!comparison.parameter.is_output()) {
    return fmt::format("{} is an input, and was changed from {} to {}", element,
                       comparison.expected_text(index, field), comparison.got_text(index, field));
  }
  if (state == ElementState::padding_changed) {
    return fmt::format("{} is {}, and must stay untouched", element,
                       comparison.shape.is_padding(index) ? "padding" : "no part of the result");
  }
  if (state == ElementState::wrong) return wrong_value_text(comparison, element, index, field);
  const std::string still =
      comparison.is_unchanged(index) ? ": it is still " + comparison.got_text(index, field) : "";
  return fmt::format("{} was never written{}, expected {}", element, still,
                     comparison.expected_text(index, field));
}

std::string quoted_line(const std::string& line) {
  constexpr std::size_t kLongestQuote = 200;
  return fmt::format("\"{}\"", utf8_prefix(line, kLongestQuote));
}

std::vector<std::string> printed_lines(const std::string& text) {
  std::vector<std::string> lines = split_lines(text);
  for (std::string& line : lines) line.erase(line.find_last_not_of(" \t\r") + 1);
  return lines;
}

std::string difference_in_any_order(std::vector<std::string> expected,
                                    std::vector<std::string> got) {
  std::sort(expected.begin(), expected.end());
  std::sort(got.begin(), got.end());
  std::vector<std::string> missing, extra, parts;
  std::set_difference(expected.begin(), expected.end(), got.begin(), got.end(),
                      std::back_inserter(missing));
  std::set_difference(got.begin(), got.end(), expected.begin(), expected.end(),
                      std::back_inserter(extra));
  if (!missing.empty()) {
    parts.push_back(fmt::format("the line {} is missing ({} of {} are)", quoted_line(missing[0]),
                                missing.size(), expected.size()));
  }
  if (!extra.empty()) {
    const bool repeated = std::binary_search(expected.begin(), expected.end(), extra[0]);
    parts.push_back(fmt::format("the line {} is {}", quoted_line(extra[0]),
                                repeated ? "printed too often" : "not expected"));
  }
  return join(parts, ", and ");
}

std::string difference_in_order(const std::vector<std::string>& expected,
                                const std::vector<std::string>& got) {
  const auto [want, have] = std::mismatch(expected.begin(), expected.end(), got.begin(), got.end());
  if (want == expected.end() && have == got.end()) return "";
  return fmt::format("printed line {} is {}, expected {}", want - expected.begin() + 1,
                     have == got.end() ? "missing" : quoted_line(*have),
                     want == expected.end() ? "no more" : quoted_line(*want));
}

std::optional<Pictures> pictures_of_array(const ArrayEvidence& array) {
  const Comparison& comparison = array.comparison;
  const Parameter& parameter = comparison.parameter;
  if (parameter.size.size() < 2 || parameter.any_order) return std::nullopt;
  const ArrayShape& shape = comparison.shape;
  const std::vector<Field>& fields = parameter.type.fields;
  const std::uint32_t channels = fields.size();
  const auto element = [&](std::uint64_t value) {
    const std::uint64_t index = value / channels;
    return shape.width == shape.sides.x ? index
                                        : index / shape.width * shape.sides.x + index % shape.width;
  };
  PictureSource source{
      .extents = {shape.width, shape.sides.y},
      .channels = channels,
      .white = fields.front().scalar == Scalar::u8 ? 255.0 : 0.0,
      .expected = [&](std::uint64_t i) { return comparison.expected(element(i), i % channels); },
      .actual = [&](std::uint64_t i) { return comparison.got(element(i), i % channels); },
      .state =
          [&](std::uint64_t i) {
            const std::uint64_t index = element(i);
            const ElementState state = array.state(index);
            const bool any_value_will_do = state == ElementState::right &&
                                           !comparison.is_computed(index) && !parameter.is_input();
            return any_value_will_do ? ElementState::padding : state;
          }};
  source.extents.insert(source.extents.end(), shape.extents.begin() + 2, shape.extents.end());
  return draw_pictures(source);
}

}  // namespace

ElementState ArrayEvidence::state(std::uint64_t index) const {
  const ElementState state = comparison.states()[index];
  const bool untouched = state == ElementState::wrong && comparison.is_unchanged(index) &&
                         (!stores_known || stores.writer(index) == 0);
  return untouched ? ElementState::never_written : state;
}

std::string ArrayEvidence::element_text(std::uint64_t index, const std::string& field) const {
  const std::string element = fmt::format(
      "{}{}{}{}", stores.name, comparison.parameter.returned ? "" : fmt::format("[{}]", index),
      field.empty() ? "" : ".", field);
  const Dim3 at = comparison.shape.sides.position(index);
  switch (comparison.parameter.size.size()) {
    case 2:
      return fmt::format("{} (row {}, column {})", element, at.y, at.x);
    case 3:
      return fmt::format("{} (x {}, y {}, z {})", element, at.x, at.y, at.z);
    case 1:
      return fmt::format("{}", element);
    default:
      return fmt::format("{} (at [{}] in a size of [{}])", element,
                         fmt::join(coordinates_of(index, comparison.shape), ", "),
                         fmt::join(comparison.shape.extents, ", "));
  }
}

Finding ArrayEvidence::finding(FindingKind kind, std::uint64_t index, StoreId store) const {
  Finding finding{
      .kind = kind,
      .element = ArrayElement{stores.name, static_cast<std::int64_t>(index), stores.elements}};
  log.attribute(finding, store);
  return finding;
}

std::vector<Finding> output_findings(const ArrayEvidence& array) {
  const Comparison& comparison = array.comparison;
  if (comparison.passed()) return {};
  std::map<ElementState, Mismatches> by_state;
  std::optional<Finding> unwritten_value;
  std::uint64_t elements = 0;
  for (std::uint64_t i = 0; i < comparison.states().size(); ++i) {
    const ElementState state = array.state(i);
    if (state != ElementState::padding && state != ElementState::padding_changed) ++elements;
    if (state == ElementState::right || state == ElementState::padding) continue;
    if (state == ElementState::never_written && comparison.unwritten_cause(i) != nullptr) {
      if (unwritten_value) continue;
      unwritten_value = *comparison.unwritten_cause(i);
      unwritten_value->severity = Severity::error;
    } else if (Mismatches& mismatches = by_state[state]; mismatches.count++ == 0) {
      mismatches.first = i;
    }
  }
  std::vector<Finding> findings;
  if (unwritten_value) findings.push_back(*unwritten_value);
  for (const auto& [state, mismatches] : by_state) {
    Finding finding = array.finding(FindingKind::wrong_output, mismatches.first,
                                    array.stores.writer(mismatches.first));
    finding.message =
        mismatch_text(array, state, mismatches.first) +
        others_text(mismatches,
                    state == ElementState::padding_changed ? array.stores.elements : elements);
    if (state == ElementState::wrong && comparison.allowed_wrong() > 0)
      finding.message += fmt::format(", and {} may be wrong", comparison.allowed_wrong());
    findings.push_back(std::move(finding));
  }
  return findings;
}

OutputMap output_map(const ArrayEvidence& array) {
  const Comparison& comparison = array.comparison;
  const std::size_t size = comparison.states().size();
  OutputMap map{
      .name = array.stores.name, .shape = comparison.shape.sides, .strays = array.stores.strays};
  map.states.resize(size);
  map.expected.resize(size);
  map.got.resize(size);
  map.before.resize(comparison.parameter.is_input() ? size : 0);
  map.writers.resize(size, -1);
  for (std::uint64_t i = 0; i < size; ++i) {
    const std::size_t field = comparison.telling_field(i);
    const StoreId writer = array.stores.writer(i), earlier = array.stores.writer(i, 1);
    const bool shared =
        earlier != 0 && !array.stores.had_atomics && array.log.same_launch(writer, earlier);
    map.states[i] = array.state(i);
    if (shared && map.states[i] <= ElementState::wrong) map.states[i] = ElementState::written_twice;
    if (writer != 0 && map.states[i] == ElementState::never_written)
      map.states[i] = ElementState::wrong;
    map.expected[i] = comparison.expected(i, field);
    map.got[i] = comparison.got(i, field);
    if (!map.before.empty()) map.before[i] = comparison.before(i, field);
    if (writer != 0) map.writers[i] = static_cast<std::int64_t>(array.log.thread_in_launch(writer));
  }
  map.pictures = pictures_of_array(array);
  return map;
}

std::optional<Finding> printed_finding(const Workload& workload, const std::string& printed) {
  const Cell::Prints prints = workload.cell->prints;
  if (prints == Cell::Prints::anything) return std::nullopt;
  const std::vector<std::string> expected = printed_lines(workload.printed),
                                 got = printed_lines(printed);
  std::string difference = prints == Cell::Prints::exactly ? difference_in_order(expected, got)
                                                           : difference_in_any_order(expected, got);
  if (difference.empty()) return std::nullopt;
  return Finding{.kind = FindingKind::wrong_output,
                 .message = (got.empty() ? "nothing was printed: " : "") + difference};
}

}  // namespace workbook
