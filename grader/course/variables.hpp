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

/// Variables may use each other in any order. A draw depends on the seed and the name alone.
Values resolve(const std::vector<Variable>& variables, std::uint64_t seed);

}  // namespace workbook
