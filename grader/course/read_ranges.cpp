#include <fmt/core.h>

#include "course/spec_sections.hpp"
#include "course/spec_words.hpp"
#include "course/suggestion.hpp"

namespace workbook::spec {
namespace {

Range read_range(const Node& node) {
  if (node.kind != Node::Kind::map) {
    const std::vector<Expression> ends = node.expressions(2, 2);
    return {node.key, ends[0], ends[1]};
  }
  node.allow_only(kRangeKeys);
  return {node.key, node.at("from").expression(), node.at("to").expression(),
          node.expression_of("step")};
}

void require_range_subject(const Node& node, const Cell& cell) {
  std::vector<std::string> known;
  for (const Case& each : cell.cases) {
    if (find_variable(each.variables, node.key) != nullptr) return;
    for (const Variable& variable : each.variables) known.push_back(variable.name);
  }
  for (const Parameter& parameter : cell.parameters) {
    if (!parameter.is_filled()) continue;
    if (parameter.name == node.key) return;
    known.push_back(parameter.name);
  }
  node.fail("this is neither a variable nor an input" + suggestion(node.key, known));
}

}  // namespace

std::vector<Range> read_ranges(const Node& root, const Cell& cell) {
  std::vector<Range> ranges;
  const Node* given = root.find("ranges");
  if (given == nullptr) return ranges;
  for (const Node& entry : given->entries()) {
    require_range_subject(entry, cell);
    const Range& range = ranges.emplace_back(read_range(entry));
    for (const Case& each : cell.cases) {
      for (const Expression& expression : {range.low, range.high, range.step}) {
        require_known_names(expression, names_of(each.variables),
                            fmt::format(" in case \"{}\"", each.name));
      }
    }
  }
  return ranges;
}

}  // namespace workbook::spec
