#include <fmt/core.h>

#include <algorithm>

#include "course/measures.hpp"
#include "course/spec_sections.hpp"
#include "course/spec_words.hpp"
#include "course/suggestion.hpp"
#include "text/strings.hpp"

namespace workbook {

std::vector<Expression> Rule::expressions() const {
  std::vector<Expression> all = expressions_in(message);
  for (const Expression& each : {expression, when, at_least, at_most}) {
    if (each) all.push_back(each);
  }
  return all;
}

std::vector<Expression> Trap::expressions() const {
  std::vector<Expression> all = expressions_in(advice);
  if (when) all.push_back(when);
  for (const auto& change : as_if) all.push_back(change.second);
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
  for (const Trap& trap : traps) {
    for (Expression expression : trap.expressions()) {
      std::erase(expression.names, kFindingIndex);
      std::erase(expression.names, kFindingLength);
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
    if (parameter.is_output() && !parameter.is_on_host()) outputs.push_back(parameter.name);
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

void read_limits(const Node& node, Rule& rule) {
  rule.at_least = node.expression_of("at_least");
  rule.at_most = node.expression_of("at_most");
  if (const Node* exactly = node.find("exactly")) {
    if (rule.at_least || rule.at_most) exactly->fail("this cannot go with another limit");
    rule.at_least = rule.at_most = exactly->expression();
  }
  if (!rule.at_least && !rule.at_most) node.fail("give `at_most`, `at_least` or `exactly`");
  rule.counts = node.text_of("counts");
  if (rule.counts.empty()) rule.counts = what_measure_counts(rule.expression.text);
  if (rule.counts.empty()) {
    node.at("measure").fail("say in words what this counts, as in `counts: sectors moved`" +
                            (is_identifier(rule.expression.text)
                                 ? ", or check the spelling of " + rule.expression.text
                                 : ""));
  }
}

void require_host_entry(const Node& subject, const Cell& cell) {
  if (!cell.host_entry) subject.fail("this rule is for a cell with a `host` entry");
}

/// Reads the value of the key that names the rule's kind.
void read_subject(const Node& subject, const Cell& cell, Rule& rule) {
  constexpr double kMostWriters = 32, kMostInstances = 1000;
  switch (rule.kind) {
    case Rule::Kind::uses:
    case Rule::Kind::avoids:
    case Rule::Kind::no_library:
      for (const Node& word : subject.one_or_more()) rule.words.push_back(word.identifier());
      return;
    case Rule::Kind::host_and_device:
      require_host_entry(subject, cell);
      rule.words = {subject.identifier()};
      return;
    case Rule::Kind::computed_by:
      require_host_entry(subject, cell);
      if (cell.program)
        subject.fail(
            "a program's inputs cannot be followed: ask for `launches` and `global_writes` "
            "instead");
      subject.choice(Words{"kernels"});
      return;
    case Rule::Kind::writers_per_element:
      subject.number(1, kMostWriters);
      break;
    case Rule::Kind::template_instances:
      subject.number(1, kMostInstances);
      break;
    default:
      break;
  }
  rule.expression = subject.expression();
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
  read_subject(*subject, cell, rule);
  if (rule.kind == Rule::Kind::measure) {
    read_limits(node, rule);
  } else {
    for (const char* key : {"at_least", "at_most", "exactly", "counts"}) {
      if (const Node* given = node.find(key)) given->fail("this goes with `measure` only");
    }
  }
  if (const Node* per = node.find("per")) {
    if (rule.kind != Rule::Kind::require && rule.kind != Rule::Kind::measure)
      per->fail("this goes with `require` and `measure` only");
    rule.per_launch = per->choice(Words{"case", "launch"}) == 1;
  }
  if (rule.is_on_writers()) {
    rule.outputs = read_rule_outputs(node, cell);
  } else if (const Node* of = node.find("of")) {
    of->fail("this goes with the rules on who writes only");
  }
  rule.name = node.text_of("name");
  if (const Node* points = node.find("points")) {
    rule.points = points->number(0, kMostPoints);
    if (rule.name.empty()) rule.name = rule.counts;
    if (rule.name.empty()) node.fail("a rule with points needs a `name`, which the report lists");
  }
  return rule;
}

FindingKind read_finding_kind(const Node& node) {
  const std::optional<FindingKind> kind = finding_kind_named(node.text());
  if (!kind)
    node.fail("this is no kind of finding" + suggestion(node.text(), finding_kind_names()));
  return *kind;
}

Trap read_trap(const Node& node, const Cell& cell) {
  node.allow_only(kTrapKeys);
  Trap trap{.when = node.expression_of("when"), .advice = node.at("advice").text_template()};
  const Node* as_if = node.find("as_if");
  if ((as_if == nullptr) == (node.find("finding") == nullptr)) {
    node.fail("give either `as_if` or `finding`: the evidence of the mistake");
  }
  if (as_if == nullptr) {
    trap.finding = read_finding_kind(node.at("finding"));
  } else {
    if (as_if->entries().empty()) as_if->fail("give a variable and its mistaken value");
    for (const Node& entry : as_if->entries()) {
      const Parameter* parameter = cell.find_parameter(entry.key);
      if (!is_identifier(entry.key) || (parameter != nullptr && !parameter->is_variable()))
        entry.fail("only a variable can be changed");
      trap.as_if[entry.key] = entry.expression();
    }
  }
  if (const Node* says = node.find("says")) {
    for (const Node& words : says->one_or_more()) trap.says.push_back(words.text());
  }
  return trap;
}

}  // namespace spec
}  // namespace workbook
