#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "course/case_plan.hpp"
#include "course/measures.hpp"
#include "course/spec_sections.hpp"
#include "course/spec_words.hpp"
#include "course/suggestion.hpp"
#include "storage/error.hpp"

namespace workbook::spec {
namespace {

bool takes_reals(const Cell& cell, const std::string& name) {
  const Parameter* parameter = cell.find_parameter(name);
  return parameter != nullptr && is_real(parameter->type.fields[0].scalar);
}

Variable read_case_variable(const Node& node, const Cell& cell) {
  Variable variable = read_variable(node);
  variable.whole = !takes_reals(cell, node.key);
  return variable;
}

void add_missing(std::vector<Variable>& variables, const std::vector<Variable>& more) {
  for (const Variable& variable : more) {
    if (find_variable(variables, variable.name) == nullptr) variables.push_back(variable);
  }
}

std::vector<Case> swept(const std::vector<Case>& cases, const Node& entry) {
  const std::vector<Expression> values = entry.at("sweep").expressions(1, kMostCases);
  if (entry.entries().size() != 1) entry.fail("give one of random, one_of and sweep");
  if (cases.size() * values.size() > kMostCases) {
    entry.fail(fmt::format("this makes more than {} cases", kMostCases));
  }
  std::vector<Case> all;
  for (const Case& base : cases) {
    for (const Expression& value : values) {
      Case& added = all.emplace_back(base);
      added.name += fmt::format(", {}={}", entry.key, value.text);
      added.variables.push_back({.name = entry.key, .expressions = {value}});
    }
  }
  return all;
}

void append_fill(std::vector<Expression>& expressions, const Fill& fill) {
  expressions.insert(expressions.end(), {fill.low, fill.high, fill.step});
  for (const Plant& plant : fill.plants)
    expressions.insert(expressions.end(), {plant.at, plant.value, plant.every});
}

/// The expressions that are evaluated before the run, and so may not use measures.
std::vector<Expression> planning_expressions(const Case& source, const Cell& cell) {
  std::vector<Expression> all = {cell.shared_bytes, cell.instructions};
  const auto append = [&](const std::vector<Expression>& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  for (const Variable& variable : source.variables) append(variable.expressions);
  for (const Parameter& parameter : cell.parameters) {
    append(parameter.size);
    all.push_back(parameter.pitch);
    if (!parameter.is_variable() && !source.fills.contains(parameter.name))
      append_fill(all, parameter.fill);
  }
  for (const auto& own : source.fills) append_fill(all, own.second);
  for (const TextTemplate& word : source.invocation.arguments) append(expressions_in(word));
  append(cell.grid);
  append(cell.block);
  return all;
}

void check_judging_names(const std::vector<Expression>& expressions, const Case& source,
                         const Cell& cell, const std::string& context) {
  std::vector<std::string> arrays;
  for (const Parameter& parameter : cell.parameters) {
    if (parameter.is_array()) arrays.push_back(parameter.name);
  }
  const std::vector<std::string> variables = names_of(source.variables);
  for (const Expression& expression : expressions) {
    for (const std::string& name : expression.names) {
      const bool is_variable = std::count(variables.begin(), variables.end(), name) != 0;
      if (!is_variable && !is_measure(name, arrays)) {
        std::vector<std::string> known = measure_names(arrays);
        known.insert(known.begin(), variables.begin(), variables.end());
        require_known_names(expression, known, context);
      }
      if (!is_variable || !is_reserved_measure(name)) continue;
      throw Error(
          fmt::format("{0}: \"{1}\" is both a variable and a measure. Rename the variable, "
                      "or give it a second name under `variables` and call the measure total.{1}",
                      expression.origin, name));
    }
  }
}

/// Where a file cannot give the sizes, its shape tells more than a missing variable does.
void require_sizes(const Case& source, const Parameter& parameter) {
  const Fill& fill = CasePlan{&source}.fill_of(parameter);
  for (const Expression& size : parameter.size) {
    if (fill.extents.empty() || !is_identifier(size.text) ||
        find_variable(source.variables, size.text) != nullptr)
      continue;
    throw Error(fmt::format("{}: {} has {} dimensions and {} has {}, so give {} a value",
                            fill.origin, fill.file.filename().string(), fill.extents.size(),
                            parameter.name, parameter.size.size(), size.text));
  }
}

/// A misspelt key of a case would otherwise be a new variable that changes nothing.
void refuse_unused(const Case& source, const Cell& cell, const std::vector<Variable>& defaults,
                   const std::vector<Expression>& expressions) {
  std::set<std::string> used;
  for (const Parameter& parameter : cell.parameters) used.insert(parameter.name);
  for (const Variable& variable : defaults) used.insert(variable.name);
  for (const Expression& expression : expressions)
    used.insert(expression.names.begin(), expression.names.end());
  for (const Variable& variable : source.variables) {
    if (used.contains(variable.name)) continue;
    std::vector<std::string> known(std::begin(kCaseKeys), std::end(kCaseKeys));
    known.insert(known.end(), used.begin(), used.end());
    throw Error(fmt::format("{}: unknown key: nothing in the spec uses it{}",
                            variable.expressions[0].origin, suggestion(variable.name, known)));
  }
}

}  // namespace

Variable read_variable(const Node& node) {
  if (!is_identifier(node.key))
    node.fail("unknown key: a variable's name is letters, digits and _");
  if (node.kind == Node::Kind::list)
    node.fail("expected one value; for several, write {sweep: [...]} or {one_of: [...]}");
  if (node.kind != Node::Kind::map) return {.name = node.key, .expressions = {node.expression()}};
  node.allow_only(kDrawKeys);
  if (node.entries().size() != 1) node.fail("give one of random, one_of and sweep");
  const Node& draw = node.entries().front();
  if (draw.key == "sweep") draw.fail("only a case can sweep");
  if (draw.key == "random") return {node.key, Variable::Kind::random, draw.expressions(2, 2)};
  return {node.key, Variable::Kind::one_of, draw.expressions(1, kMostCases)};
}

std::vector<Variable> read_defaults(const Node& root, const Cell& cell) {
  constexpr std::size_t kMostVariables = 100;
  std::vector<Variable> defaults;
  if (const Node* given = root.find("variables")) {
    if (given->entries().size() > kMostVariables)
      given->fail(fmt::format("the limit is {}", kMostVariables));
    for (const Node& entry : given->entries()) defaults.push_back(read_case_variable(entry, cell));
  }
  for (const Parameter& parameter : cell.parameters) {
    const Fill& fill = parameter.fill;
    if (!parameter.is_variable() || !fill.low) continue;
    const auto kind =
        fill.low.text == fill.high.text ? Variable::Kind::fixed : Variable::Kind::random;
    add_missing(
        defaults,
        {{parameter.name, kind, {fill.low, fill.high}, !takes_reals(cell, parameter.name)}});
  }
  return defaults;
}

std::vector<Case> read_case(const Node& node, const Cell& cell,
                            const std::vector<Variable>& defaults,
                            const std::filesystem::path& folder) {
  constexpr std::size_t kMostKeys = 100;
  if (node.entries().size() > kMostKeys)
    node.fail(fmt::format("a case has at most {} keys", kMostKeys));
  Case base{.origin = node.origin()};
  if (cell.program) base.invocation = cell.program->usual;
  std::vector<const Node*> sweeps;
  for (const Node& entry : node.entries()) {
    if (cell.program && read_invocation_key(entry, folder, base.invocation)) continue;
    const Parameter* parameter = cell.find_parameter(entry.key);
    if (entry.key == "name") {
      base.name = entry.text();
    } else if (entry.key == "weight") {
      base.weight = entry.number(0, 1e6);
    } else if (entry.key == "device") {
      base.gpu_only = entry.choice(Words{"any", "gpu"}) == 1;
    } else if (parameter != nullptr && !parameter->is_variable()) {
      if (!parameter->is_filled()) entry.fail("only an input can be filled");
      if (entry.kind != Node::Kind::list) entry.allow_only(kFillKeys);
      base.fills[entry.key] = read_fill(entry, *parameter, folder);
    } else if (entry.kind == Node::Kind::map && entry.find("sweep") != nullptr) {
      sweeps.push_back(&entry);
    } else {
      base.variables.push_back(read_case_variable(entry, cell));
    }
  }
  std::vector<Case> cases = {base};
  for (const Node* sweep : sweeps) cases = swept(cases, *sweep);
  for (Case& each : cases) {
    for (const Parameter& parameter : cell.parameters)
      add_missing(each.variables, sizes_from_file(parameter, CasePlan{&each}.fill_of(parameter)));
    add_missing(each.variables, defaults);
    for (const Parameter& parameter : cell.parameters) require_sizes(each, parameter);
  }
  return cases;
}

void check_case(const Case& source, const Cell& cell, const std::vector<Variable>& defaults) {
  const std::string context = fmt::format(" in case \"{}\"", source.name);
  const std::vector<Expression> planning = planning_expressions(source, cell);
  std::vector<Expression> all = cell.judging_expressions();
  const std::vector<Expression> judging = all;
  all.insert(all.end(), planning.begin(), planning.end());
  refuse_unused(source, cell, defaults, all);

  for (const Parameter& parameter : cell.parameters) {
    if (parameter.is_variable() && find_variable(source.variables, parameter.name) == nullptr) {
      throw Error(fmt::format("{}: the parameter {} has no value{}", source.origin, parameter.name,
                              context));
    }
  }
  const std::vector<std::string> variables = names_of(source.variables);
  for (const Expression& expression : planning) require_known_names(expression, variables, context);
  check_judging_names(judging, source, cell, context);

  plan_case(cell, source, 0, Draw::lowest);
  const bool drawn = std::any_of(source.variables.begin(), source.variables.end(),
                                 [](const Variable& v) { return v.kind != Variable::Kind::fixed; });
  if (drawn) plan_case(cell, source, 0, Draw::highest);
}

}  // namespace workbook::spec
