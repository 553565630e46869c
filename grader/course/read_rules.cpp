#include <fmt/core.h>

#include <algorithm>

#include "course/spec_sections.hpp"
#include "course/spec_words.hpp"
#include "course/suggestion.hpp"
#include "text/strings.hpp"

namespace workbook {

std::vector<Expression> Rule::expressions() const {
  std::vector<Expression> all = expressions_in(message);
  if (expression) all.push_back(expression);
  if (when) all.push_back(when);
  return all;
}

std::vector<Expression> Cell::judging_expressions() const {
  std::vector<Expression> all;
  for (const Rule& rule : rules) {
    for (Expression expression : rule.expressions()) {
      if (rule.kind == Rule::Kind::writer && expression.text == rule.expression.text)
        std::erase(expression.names, "i");
      all.push_back(std::move(expression));
    }
  }
  for (const Remark& remark : remarks) {
    all.push_back(remark.when);
    for (const Expression& expression : expressions_in(remark.text)) all.push_back(expression);
  }
  return all;
}

namespace spec {
namespace {

std::vector<std::string> read_rule_outputs(const Node& node, const Cell& cell) {
  std::vector<std::string> outputs;
  for (const Parameter& parameter : cell.parameters) {
    if (parameter.is_output() && parameter.memory != Parameter::Memory::host)
      outputs.push_back(parameter.name);
  }
  if (outputs.empty()) node.fail("this rule needs an output in device memory");
  const Node* of = node.find("of");
  if (of == nullptr) return outputs;
  std::vector<std::string> chosen;
  for (const Node& item : of->one_or_more()) {
    chosen.push_back(item.text());
    if (std::find(outputs.begin(), outputs.end(), chosen.back()) == outputs.end()) {
      item.fail(fmt::format("\"{}\" is no output in device memory{}", chosen.back(),
                            suggestion(chosen.back(), outputs)));
    }
  }
  return chosen;
}

}  // namespace

Rule read_rule(const Node& node, const Cell& cell) {
  node.allow_only(kRuleKeys);
  Rule rule{.when = node.expression_of("when"), .message = node.text_template_of("message")};
  const Node* subject = nullptr;
  for (std::size_t kind = 0; kind < std::size(kRuleKinds); ++kind) {
    const Node* given = node.find(kRuleKinds[kind]);
    if (given == nullptr) continue;
    if (subject != nullptr) given->fail("this is a second rule; start it with its own `-`");
    subject = given;
    rule.kind = static_cast<Rule::Kind>(kind);
  }
  if (subject == nullptr) {
    node.fail("a rule needs one of " + join({std::begin(kRuleKinds), std::end(kRuleKinds)}, ", "));
  }
  if (rule.is_on_source()) {
    for (const Node& word : subject->one_or_more()) rule.words.push_back(word.identifier());
  } else {
    rule.expression = subject->expression();
  }
  if (rule.kind == Rule::Kind::writers_per_element) {
    constexpr double kMostWriters = 32;
    subject->number(1, kMostWriters);
  }
  if (const Node* per = node.find("per")) {
    if (rule.kind != Rule::Kind::require) per->fail("this goes with `require` only");
    rule.per_launch = per->choice(Words{"case", "launch"}) == 1;
  }
  if (rule.is_on_writers()) {
    rule.outputs = read_rule_outputs(node, cell);
  } else if (const Node* of = node.find("of")) {
    of->fail("this goes with the rules on who writes only");
  }
  return rule;
}

}  // namespace spec
}  // namespace workbook
