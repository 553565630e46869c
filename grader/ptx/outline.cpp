#include "ptx/outline.hpp"

#include <cstdio>

#include "ptx/declaration.hpp"
#include "ptx/lexer.hpp"
#include "ptx/parser.hpp"

namespace workbook::ptx {
namespace {

/// These directives have no semicolon.
Statement take_line_directive(Lexer& lexer) {
  std::string_view text = lexer.take();
  const auto kind = text == ".file" ? Statement::Kind::other : Statement::Kind::header;
  while (!lexer.at_end() && !lexer.at_directive()) text = {text.begin(), lexer.take().end()};
  return {.kind = kind, .text = text};
}

Statement::Linkage linkage_named(std::string_view directive) {
  using Linkage = Statement::Linkage;
  if (directive == ".visible") return Linkage::visible;
  if (directive == ".weak") return Linkage::weak;
  return directive == ".extern" ? Linkage::external : Linkage::internal;
}

/// Up to its semicolon, or the brace that closes its body.
Statement take_declaration(Lexer& lexer) {
  using Kind = Statement::Kind;
  Statement statement{.linkage = linkage_named(lexer.peek()), .text = lexer.peek()};
  std::ptrdiff_t parentheses = 0, braces = 0;
  while (!lexer.at_end()) {
    const bool outermost = parentheses <= 0 && braces <= 0, is_name = lexer.at_name();
    const std::string_view token = lexer.take();
    statement.text = {statement.text.begin(), token.end()};
    if (braces <= 0) parentheses += token == "(" ? 1 : token == ")" ? -1 : 0;
    braces += token == "{" ? 1 : token == "}" ? -1 : 0;
    if (token == "}" && braces <= 0 && statement.kind != Kind::variable) break;
    if (!outermost) continue;

    if (token == ";") break;
    if (statement.kind == Kind::other) {
      if (token == ".func") statement.kind = Kind::function;
      if (token == ".entry") statement.kind = Kind::kernel;
      if (space_named(token)) statement.kind = Kind::variable;
    } else if (is_name && statement.name.empty()) {
      statement.name = token;
    } else if (token == "=") {
      statement.initialiser = lexer.peek();
    } else if (token == "{" && statement.has_body()) {
      statement.heading = {statement.text.begin(), token.begin()};
    }
  }
  if (statement.has_body() && statement.heading.empty()) statement.kind = Kind::prototype;
  return statement;
}

}  // namespace

std::vector<Statement> outline(std::string_view text) {
  std::vector<Statement> statements;
  for (Lexer lexer(text); !lexer.at_end();) {
    const std::string_view first = lexer.peek();
    const bool one_line =
        first == ".version" || first == ".target" || first == ".address_size" || first == ".file";
    statements.push_back(one_line ? take_line_directive(lexer) : take_declaration(lexer));
  }
  return statements;
}

LineTable line_table(std::string_view text) {
  LineTable table;
  Lexer lexer(text);
  const auto take_number = [&] { return static_cast<std::uint32_t>(lexer.take_integer()); };
  try {
    while (!lexer.at_end()) {
      const std::string_view token = lexer.take();
      if (token == ".loc") {
        table.rows.push_back(
            {static_cast<std::size_t>(token.data() - text.data()), take_number(), take_number()});
      } else if (token == ".file") {
        const std::uint32_t number = take_number();
        table.files[number] = lexer.take_string();
      }
    }
  } catch (const ParseError&) {  // Only inline assembly can be so malformed. The rows so far hold.
  }
  return table;
}

std::optional<int> cuda_release(std::string_view text) {
  constexpr std::string_view kBefore = "Cuda compilation tools, release ";
  const std::string_view comments(text.begin(), Lexer(text).peek().begin());
  const std::size_t at = comments.find(kBefore);
  if (at == std::string_view::npos) return std::nullopt;
  unsigned major = 0, minor = 0;
  const std::string release(comments.substr(at + kBefore.size(), 8));
  if (std::sscanf(release.c_str(), "%2u.%2u", &major, &minor) != 2) return std::nullopt;
  return static_cast<int>(major * 1000 + minor * 10);
}

}  // namespace workbook::ptx
