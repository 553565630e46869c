// A rough outline of a C++ source, told from its tokens alone: brackets, functions and statements.
// It may be fooled, which costs only a mutant that does not compile.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "text/cpp_lexer.hpp"

namespace workbook::mutation {

/// Tokens from `first` up to, but without, `end`.
struct TokenRange {
  std::size_t first = 0, end = 0;

  bool contains(std::size_t token) const { return token >= first && token < end; }
};

struct FunctionOutline {
  std::string name;
  std::vector<TokenRange> parameters;
  TokenRange whole, body;  ///< `body` lies between the braces.
  bool device_only = false;
};

class Outline {
 public:
  /// `source` must outlive it.
  explicit Outline(std::string_view source);

  std::string_view source() const { return source_; }
  const std::vector<FunctionOutline>& functions() const { return functions_; }
  /// What constants and macros outside any function are defined as.
  const std::vector<TokenRange>& constants() const { return constants_; }

  const CppToken& token(std::size_t at) const { return tokens_[at]; }
  /// Empty outside the source.
  std::string_view text(std::size_t at) const;
  bool is(std::size_t at, std::initializer_list<std::string_view> words) const;
  bool is_name(std::size_t at) const;
  bool is_type_word(std::size_t at) const;
  bool has_space_before(std::size_t at) const;
  /// The other bracket of a pair, a template's too; for any other token, itself.
  std::size_t partner(std::size_t at) const { return partners_[at]; }
  bool is_binary_operator(std::size_t at) const;

  /// What lies between the bracket at `open` and its partner, cut at each `separator`.
  std::vector<TokenRange> pieces(std::size_t open, std::string_view separator) const;
  /// The statements that neither declare a name nor hold others, each without its semicolon.
  std::vector<TokenRange> simple_statements(TokenRange body) const;
  /// The operands of the `&&`, `||` or `?` at `at`.
  TokenRange left_operand(std::size_t at) const;
  TokenRange right_operand(std::size_t at) const;

  /// As in the source, but on one line and without comments.
  std::string spelling(TokenRange range) const;
  /// All the tokens of the lines that `range` touches.
  TokenRange lines_of(TokenRange range) const;

 private:
  void pair_brackets();
  void pair_template_brackets(std::size_t open);
  void find_definitions();
  void add_function(std::size_t start, std::size_t brace);
  std::size_t end_of_directive(std::size_t at) const;
  bool starts_statement(std::size_t at) const;
  bool starts_declaration(std::size_t at) const;
  bool ends_operand(std::size_t at, std::size_t of_operator) const;

  std::string_view source_;
  std::vector<CppToken> tokens_;
  std::vector<std::size_t> partners_;
  std::vector<FunctionOutline> functions_;
  std::vector<TokenRange> constants_;
};

}  // namespace workbook::mutation
