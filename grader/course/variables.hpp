// The named numbers of a case or a quiz question, and how they get their values from a seed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "course/expression.hpp"

namespace workbook {

struct Variable {
  enum class Kind {
    fixed,   ///< One expression.
    random,  ///< From the first expression to the second, both included.
    one_of,  ///< Any of the expressions.
  };
  std::string name;
  Kind kind = Kind::fixed;
  std::vector<Expression> expressions;
  bool whole = true;  ///< Whether `random` draws whole numbers.
};

/// The two extremes let a spec be checked for every seed at once.
enum class Draw { seeded, lowest, highest };

/// Variables may use each other in any order. A draw depends on the seed and the name alone.
Values resolve(const std::vector<Variable>& variables, std::uint64_t seed,
               Draw draw = Draw::seeded);

const Variable* find_variable(const std::vector<Variable>& variables, const std::string& name);
std::vector<std::string> names_of(const std::vector<Variable>& variables);

/// Throws Error, suggesting the nearest, if `expression` uses a name that is not `known`.
void require_known_names(const Expression& expression, const std::vector<std::string>& known,
                         const std::string& context = "");

}  // namespace workbook
