#include "course/expression.hpp"

#include <fmt/core.h>
#include <muParser.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "storage/error.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

double floor_modulo(double a, double b) { return a - b * std::floor(a / b); }

void define_language(mu::Parser& parser) {
  using Unary = double (*)(double);
  using Binary = double (*)(double, double);
  // The optimiser regroups a * b / c, which spoils whole-number arithmetic.
  parser.EnableOptimizer(false);
  parser.DefineNameChars("0123456789_.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
  parser.DefineConst("true", 1);
  parser.DefineConst("false", 0);
  parser.DefineOprt("%", floor_modulo, mu::prMUL_DIV);
  parser.DefineInfixOprt("!", Unary{[](double a) { return a == 0 ? 1.0 : 0.0; }});
  parser.DefineFun("mod", floor_modulo);
  parser.DefineFun("div", Binary{[](double a, double b) { return std::floor(a / b); }});
  parser.DefineFun("ceil_div", Binary{[](double a, double b) { return std::ceil(a / b); }});
  parser.DefineFun("round_up", Binary{[](double a, double b) { return std::ceil(a / b) * b; }});
  parser.DefineFun("floor", Unary{[](double a) { return std::floor(a); }});
  parser.DefineFun("ceil", Unary{[](double a) { return std::ceil(a); }});
  parser.DefineFun("round", Unary{[](double a) { return std::round(a); }});
  parser.DefineFun("log2", Unary{[](double a) { return std::log2(a); }});
}

/// Setting up a parser takes far longer than using it, and a course has thousands of uses.
mu::Parser& cleared_parser() {
  struct SpecParser : mu::Parser {
    SpecParser() { define_language(*this); }
  };
  thread_local SpecParser parser;
  parser.ClearVar();
  return parser;
}

double finite_result(const Expression& expression, double result) {
  if (std::isfinite(result)) return result;
  throw NoFiniteResult(fmt::format("{}: \"{}\" divides by zero, or is too large", expression.origin,
                                   expression.text));
}

std::optional<double> plain_number(const std::string& text) {
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, problem] = std::from_chars(text.data(), end, value);
  if (problem != std::errc{} || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

bool assigns(const std::string& text) {
  std::string rest = text;
  for (const char* comparison : {"==", "!=", "<=", ">="}) rest = replace_all(rest, comparison, " ");
  return rest.find('=') != std::string::npos;
}

[[noreturn]] void refuse_expression(const Expression& expression, const std::string& why) {
  throw Error(fmt::format("{}: \"{}\" {}", expression.origin, expression.text, why));
}

bool is_lone_name(const Expression& expression) {
  return expression.names.size() == 1 && expression.names.front() == expression.text;
}

}  // namespace

struct Formula::Parsed {
  Expression expression;
  mu::Parser parser;
  Values values;
  double varying = 0;
};

bool is_identifier(std::string_view text) {
  const auto allowed = [](unsigned char c) {
    return c < 128 && (std::isalnum(c) != 0 || c == '_');
  };
  return !text.empty() && std::all_of(text.begin(), text.end(), allowed) &&
         std::isdigit(text.front()) == 0;
}

Expression parse_expression(const std::string& text, const std::string& origin) {
  Expression expression{.text = replace_all(trim(text), "\n", " "), .origin = origin};
  if (!expression) throw Error(origin + ": a number or an expression is missing");
  if (plain_number(expression.text)) return expression;
  if (is_identifier(expression.text) && expression.text != "true" && expression.text != "false") {
    expression.names = {expression.text};
    return expression;
  }
  if (assigns(expression.text)) refuse_expression(expression, "has a lone =; compare with ==");
  try {
    mu::Parser& parser = cleared_parser();
    parser.SetExpr(expression.text);
    for (const auto& used : parser.GetUsedVar()) expression.names.push_back(used.first);
    double anything = 1;
    for (const std::string& name : expression.names) parser.DefineVar(name, &anything);
    parser.Eval();
    if (parser.GetNumResults() != 1) refuse_expression(expression, "has a stray comma");
  } catch (const mu::ParserError& error) {
    refuse_expression(expression, "is no number or expression: " + error.GetMsg());
  }
  return expression;
}

Lookup lookup_in(const Values& values) {
  return [&values](const std::string& name) {
    const auto found = values.find(name);
    if (found == values.end()) throw Error(fmt::format("there is no variable \"{}\"", name));
    return found->second;
  };
}

Formula::Formula(const Expression& expression, const std::string& variable, const Lookup& others)
    : parsed_(std::make_unique<Parsed>()) {
  parsed_->expression = expression;
  try {
    define_language(parsed_->parser);
    for (const std::string& name : expression.names) {
      double* place =
          name == variable ? &parsed_->varying : &(parsed_->values[name] = others(name));
      parsed_->parser.DefineVar(name, place);
    }
    parsed_->parser.SetExpr(expression.text);
  } catch (const mu::ParserError& error) {
    refuse_expression(expression, "cannot be worked out: " + error.GetMsg());
  }
}

Formula::~Formula() = default;

double Formula::operator()(double value) {
  parsed_->varying = value;
  return finite_result(parsed_->expression, parsed_->parser.Eval());
}

double evaluate(const Expression& expression, const Lookup& lookup) {
  if (const auto number = plain_number(expression.text)) return *number;
  if (is_lone_name(expression)) return lookup(expression.text);
  // First, since a lookup may evaluate other expressions.
  Values values;
  for (const std::string& name : expression.names) values[name] = lookup(name);
  mu::Parser& parser = cleared_parser();
  for (auto& [name, value] : values) parser.DefineVar(name, &value);
  parser.SetExpr(expression.text);
  return finite_result(expression, parser.Eval());
}

std::int64_t evaluate_whole(const Expression& expression, const Lookup& lookup, double least,
                            double most) {
  const double value = evaluate(expression, lookup);
  if (value != std::floor(value) || value < least || value > most) {
    refuse_expression(expression,
                      fmt::format("is {}, and must be a whole number from {} to {}",
                                  format_number(value), format_number(least), format_number(most)));
  }
  return static_cast<std::int64_t>(value);
}

std::string format_number(double value) {
  if (value == std::floor(value) && std::abs(value) <= kLargestExact) {
    return std::to_string(static_cast<std::int64_t>(value));
  }
  return fmt::format("{:.7g}", value);
}

}  // namespace workbook
