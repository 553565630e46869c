#include "course/variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "course/random.hpp"
#include "course/suggestion.hpp"
#include "storage/error.hpp"

namespace workbook {
namespace {

class Resolver {
 public:
  Resolver(const std::vector<Variable>& variables, std::uint64_t seed, Draw draw)
      : variables_(variables), seed_(seed), draw_(draw) {}

  double value_of(const std::string& name) {
    if (const auto known = values_.find(name); known != values_.end()) return known->second;
    const Variable* variable = find_variable(variables_, name);
    if (variable == nullptr) throw Error(fmt::format("there is no variable \"{}\"", name));
    if (!started_.insert(name).second) {
      throw Error(fmt::format("{}: {} depends on itself", variable->expressions[0].origin, name));
    }
    const double value = work_out(*variable);
    return values_[name] = value;
  }

 private:
  double work_out(const Variable& variable) {
    const Lookup lookup = [this](const std::string& name) { return value_of(name); };
    const std::vector<Expression>& expressions = variable.expressions;
    if (variable.kind == Variable::Kind::fixed) return evaluate(expressions[0], lookup);
    if (variable.kind == Variable::Kind::one_of) {
      const double choice = between(variable, 0, static_cast<double>(expressions.size() - 1), true);
      return evaluate(expressions[static_cast<std::size_t>(choice)], lookup);
    }
    const auto end = [&](const Expression& expression) {
      return variable.whole ? evaluate_whole(expression, lookup, -kLargestExact, kLargestExact)
                            : evaluate(expression, lookup);
    };
    const double low = end(expressions[0]), high = end(expressions[1]);
    if (low > high) {
      throw Error(fmt::format("{}: the range from {} to {} is empty", expressions[0].origin,
                              format_number(low), format_number(high)));
    }
    return between(variable, low, high, variable.whole);
  }

  double between(const Variable& variable, double low, double high, bool whole) const {
    if (draw_ != Draw::seeded) return draw_ == Draw::lowest ? low : high;
    Random random(derive_seed(seed_, variable.name));
    if (!whole) return random.real(low, high);
    return static_cast<double>(
        random.whole(static_cast<std::int64_t>(low), static_cast<std::int64_t>(high)));
  }

  const std::vector<Variable>& variables_;
  std::uint64_t seed_;
  Draw draw_;
  Values values_;
  std::set<std::string> started_;
};

}  // namespace

Values resolve(const std::vector<Variable>& variables, std::uint64_t seed, Draw draw) {
  Resolver resolver(variables, seed, draw);
  Values values;
  for (const Variable& variable : variables)
    values[variable.name] = resolver.value_of(variable.name);
  return values;
}

const Variable* find_variable(const std::vector<Variable>& variables, const std::string& name) {
  const auto found = std::find_if(variables.begin(), variables.end(),
                                  [&](const Variable& variable) { return variable.name == name; });
  return found == variables.end() ? nullptr : &*found;
}

std::vector<std::string> names_of(const std::vector<Variable>& variables) {
  std::vector<std::string> names;
  names.reserve(variables.size());
  for (const Variable& variable : variables) names.push_back(variable.name);
  return names;
}

void require_known_names(const Expression& expression, const std::vector<std::string>& known,
                         const std::string& context) {
  for (const std::string& name : expression.names) {
    if (std::find(known.begin(), known.end(), name) != known.end()) continue;
    throw Error(fmt::format("{}: \"{}\" has no value{}{}", expression.origin, name, context,
                            suggestion(name, known)));
  }
}

}  // namespace workbook
