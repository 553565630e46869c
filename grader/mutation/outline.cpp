#include "mutation/outline.hpp"

#include <algorithm>
#include <numeric>

namespace workbook::mutation {

Outline::Outline(std::string_view source)
    : source_(source), tokens_(code_tokens(source)), partners_(tokens_.size()) {
  pair_brackets();
  find_definitions();
}

std::string_view Outline::text(std::size_t at) const {
  return at < tokens_.size() ? tokens_[at].text : std::string_view();
}

bool Outline::is(std::size_t at, std::initializer_list<std::string_view> words) const {
  return std::find(words.begin(), words.end(), text(at)) != words.end();
}

bool Outline::is_name(std::size_t at) const {
  return at < tokens_.size() && tokens_[at].kind == CppToken::Kind::identifier &&
         !is(at, {"return", "else", "do", "case", "operator"});
}

bool Outline::is_type_word(std::size_t at) const {
  return is(at, {"void", "bool", "char", "short", "int", "long", "unsigned", "float", "double",
                 "auto", "const", "volatile", "size_t"});
}

bool Outline::has_space_before(std::size_t at) const {
  return at > 0 && at < tokens_.size() &&
         tokens_[at - 1].offset + tokens_[at - 1].text.size() != tokens_[at].offset;
}

void Outline::pair_brackets() {
  std::iota(partners_.begin(), partners_.end(), 0);
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < tokens_.size(); ++at) {
    if (is(at, {"(", "[", "{", "<<<"})) {
      open.push_back(at);
    } else if (is(at, {")", "]", "}", ">>>"}) && !open.empty() &&
               (text(at) == ">>>") == (text(open.back()) == "<<<")) {
      std::swap(partners_[at], partners_[open.back()]);
      open.pop_back();
    } else if (text(at) == "<" && is_name(at - 1)) {
      pair_template_brackets(at);
    }
  }
}

/// A `<` opens a template's arguments if only names and numbers lie between it and a `>`.
void Outline::pair_template_brackets(std::size_t open) {
  std::size_t at = open + 1;
  while (is_name(at) || is(at, {"::", ",", "*", "&"}) ||
         (at < tokens_.size() && tokens_[at].kind == CppToken::Kind::number))
    ++at;
  if (text(at) == ">" && partners_[at] == at) std::swap(partners_[open], partners_[at]);
}

bool Outline::is_binary_operator(std::size_t at) const {
  if (at == 0 || partners_[at] != at || is_type_word(at - 1)) return false;
  // `Particle* p` and `Particle &p` declare; a product is spaced evenly.
  if (is(at, {"*", "&"}) &&
      (has_space_before(at) != has_space_before(at + 1) || is(at + 1, {">", ")", ","})))
    return false;
  return is_name(at - 1) || tokens_[at - 1].kind == CppToken::Kind::number ||
         is(at - 1, {")", "]", "++", "--"});
}

std::size_t Outline::end_of_directive(std::size_t at) const {
  const auto starts_another = [&](std::size_t next) {
    return text(next) == "#" && tokens_[next].line != tokens_[next - 1].line;
  };
  ++at;
  while (at < tokens_.size() && tokens_[at].in_directive && !starts_another(at)) ++at;
  return at;
}

void Outline::find_definitions() {
  std::size_t start = 0;  // Of the declaration that is being read.
  bool constant = false;
  for (std::size_t at = 0; at < tokens_.size(); ++at) {
    if (tokens_[at].in_directive) {
      start = end_of_directive(at);
      if (text(at + 1) == "define") constants_.push_back({at + 3, start});
      at = start - 1;
    } else if (is(at, {"constexpr", "const"})) {
      constant = true;
    } else if (text(at) == "=" && constant) {
      const std::size_t first = at + 1;
      while (at + 1 < tokens_.size() && text(at + 1) != ";") ++at;
      constants_.push_back({first, at + 1});
    } else if (text(at) == "(") {
      at = partners_[at];
    } else if (is(at, {"{", "}", ";"})) {
      if (text(at) == "{" && is(at - 1, {")", "const", "noexcept"})) {
        add_function(start, at);
        at = partners_[at];
      }
      start = at + 1;
      constant = false;
    }
  }
}

void Outline::add_function(std::size_t start, std::size_t brace) {
  std::size_t close = brace - 1;
  while (close > start && text(close) != ")") --close;
  const std::size_t open = partners_[close];
  const auto has = [&](std::string_view word) {
    for (std::size_t at = start; at < open; ++at) {
      if (text(at) == word) return true;
    }
    return false;
  };
  functions_.push_back(
      {.name = std::string(text(open - 1)),
       .parameters = pieces(open, ","),
       .whole = {start, partners_[brace] + 1},
       .body = {brace + 1, partners_[brace]},
       .device_only = has("__global__") || (has("__device__") && !has("__host__"))});
}

std::vector<TokenRange> Outline::pieces(std::size_t open, std::string_view separator) const {
  std::vector<TokenRange> found;
  const std::size_t close = partners_[open];
  std::size_t first = open + 1;
  for (std::size_t at = first; at < close; at = std::max(at, partners_[at]) + 1) {
    if (text(at) != separator) continue;
    found.push_back({first, at});
    first = at + 1;
  }
  if (first < close || !found.empty()) found.push_back({first, close});
  return found;
}

bool Outline::starts_statement(std::size_t at) const {
  if (tokens_[at].in_directive) return false;
  if (tokens_[at - 1].in_directive || is(at - 1, {";", "{", "}", "else", "do"})) return true;
  return text(at - 1) == ")" && is(partners_[at - 1] - 1, {"if", "for", "while"});
}

bool Outline::starts_declaration(std::size_t at) const {
  if (!is_name(at)) return false;
  while (text(at + 1) == "::") at += 2;
  if (text(at + 1) == "<") at = partners_[at + 1];
  return is_name(at + 1) || is(at + 1, {"*", "&"});
}

std::vector<TokenRange> Outline::simple_statements(TokenRange body) const {
  std::vector<TokenRange> statements;
  for (std::size_t at = body.first; at < body.end; ++at) {
    if (!starts_statement(at) ||
        is(at, {"if", "else", "for", "while", "do", "switch", "case", "default", "{", "}", ";"})) {
      if (text(at) == "(") at = partners_[at];
      continue;
    }
    const std::size_t first = at;
    while (at < body.end && text(at) != ";") at = std::max(at, partners_[at]) + 1;
    const bool returns_value = text(first) == "return" && at > first + 1;
    if (!starts_declaration(first) && !returns_value) statements.push_back({first, at});
  }
  return statements;
}

bool Outline::ends_operand(std::size_t at, std::size_t of_operator) const {
  if (at >= tokens_.size() ||
      is(at, {",", ";", "?", ":", "=", "+=", "-=", "*=", "|=", "&=", "{", "}", "return"}))
    return true;
  return (text(at) == "||" && text(of_operator) != "?") ||
         (text(at) == "&&" && text(of_operator) == "&&");
}

TokenRange Outline::left_operand(std::size_t at) const {
  std::size_t first = at;
  while (!ends_operand(first - 1, at) && partners_[first - 1] < first) first = partners_[first - 1];
  return {first, at};
}

TokenRange Outline::right_operand(std::size_t at) const {
  std::size_t end = at + 1;
  while (!ends_operand(end, at) && partners_[end] >= end) end = partners_[end] + 1;
  return {at + 1, end};
}

std::string Outline::spelling(TokenRange range) const {
  std::string spelt;
  for (std::size_t at = range.first; at < range.end; ++at) {
    if (at != range.first && has_space_before(at)) spelt += ' ';
    spelt += text(at);
  }
  return spelt;
}

TokenRange Outline::lines_of(TokenRange range) const {
  while (range.first > 0 && tokens_[range.first - 1].line == tokens_[range.first].line)
    --range.first;
  while (range.end < tokens_.size() && tokens_[range.end].line == tokens_[range.end - 1].line)
    ++range.end;
  return range;
}

}  // namespace workbook::mutation
