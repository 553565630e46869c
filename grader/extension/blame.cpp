#include "extension/blame.hpp"

#include <algorithm>

#include "extension/declarations.hpp"
#include "text/strings.hpp"

namespace workbook::extension {
namespace {

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != text.npos; });
}

/// The one that a message of nvcc's or of g++'s finds no declaration of; or else empty.
std::string unknown_name(const std::string& message) {
  std::vector<std::string> pieces;
  if (message.starts_with("identifier \"") ? has_any(message, {"\" is undefined"})
                                           : has_any(message, {"\" has no member \""})) {
    pieces = split(message, '"');
    pieces = {pieces[pieces.size() - 2]};
  } else if (message.starts_with('\'') &&
             has_any(message, {"' was not declared", "' has not been declared",
                               "' is not a member of", "' does not name a type"})) {
    pieces = split(split(message, '\'')[1], ':');
  }
  return pieces.empty() ? "" : pieces.back();
}

}  // namespace

bool is_users_mistake(const ToolReport& report, const Preprocessed& whole) {
  if (has_any(report.output, {"ptxas "})) return true;  // The compiler before it found no fault.
  const std::vector<Finding>& findings = report.findings;
  const auto first = std::ranges::find(findings, Severity::error, &Finding::severity);
  if (first == findings.end() || first->where.line == 0) return false;
  const std::string& message = first->message;
  if (message.ends_with("in device code")) return false;
  if (const std::string name = unknown_name(message); !name.empty())
    return !namespace_names(whole.library_text).contains(name) &&
           !namespace_names(whole.own_text).contains(name);
  return std::ranges::any_of(
             std::initializer_list<std::string_view>{
                 "expected a \"", "expected an expression", "expected a statement", "expected ';'",
                 "expected ',' or ';'", "expected '}'", "expression must be a modifiable lvalue",
                 "expression must have pointer-to-object type", "expression must have integral",
                 "a value of type", "unrecognized token", "missing closing quote"},
             [&](std::string_view start) { return message.starts_with(start); }) ||
         has_any(message,
                 {"has already been declared in the current scope", "' has no member named '"});
}

}  // namespace workbook::extension
