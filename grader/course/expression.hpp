// The arithmetic of specs: expressions such as `ceil_div(n, 256)`, and text that holds them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "storage/error.hpp"

namespace workbook {

using Values = std::map<std::string, double>;

struct Expression {
  std::string text;                ///< Empty when the spec gives none.
  std::string origin;              ///< "cells/x/cell.yaml:7: grid", which opens its errors.
  std::vector<std::string> names;  ///< The variables that it uses.

  explicit operator bool() const { return !text.empty(); }
};

/// Whether it is a plain name, as in C.
bool is_identifier(std::string_view text);

/// Throws Error unless `text` is well formed.
Expression parse_expression(const std::string& text, const std::string& origin);

/// Gives the value of a variable, or throws Error.
using Lookup = std::function<double(const std::string& name)>;
Lookup lookup_in(const Values& values);

class NoFiniteResult : public Error {
 public:
  using Error::Error;
};

/// Throws NoFiniteResult after a division by zero.
double evaluate(const Expression& expression, const Lookup& lookup);

/// Up to here, a double holds every whole number.
constexpr double kLargestExact = 0x1p53;

/// Throws Error unless the result is a whole number from `least` to `most`.
std::int64_t evaluate_whole(const Expression& expression, const Lookup& lookup, double least,
                            double most);

/// An expression made ready to be evaluated for many values of one variable.
class Formula {
 public:
  Formula(const Expression& expression, const std::string& variable, const Lookup& others);
  ~Formula();
  double operator()(double value);

 private:
  struct Parsed;
  std::unique_ptr<Parsed> parsed_;
};

/// Words with expressions in braces: "{idle} threads idle", or "{a / b:.2f}" for two decimals.
struct TextTemplate {
  struct Piece {
    std::string words;
    Expression value;   ///< Follows the words.
    int decimals = -1;  ///< -1: as many as needed.
  };
  std::vector<Piece> pieces;

  explicit operator bool() const { return !pieces.empty(); }
};

TextTemplate parse_text_template(const std::string& text, const std::string& origin);
std::vector<Expression> expressions_in(const TextTemplate& text_template);
std::string fill_in(const TextTemplate& text_template, const Lookup& lookup);

/// A whole number in full, any other to seven digits.
std::string format_number(double value);

}  // namespace workbook
