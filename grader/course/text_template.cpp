#include <fmt/core.h>

#include <cctype>
#include <utility>

#include "course/expression.hpp"
#include "storage/error.hpp"

namespace workbook {
namespace {

/// Removes a final ":.2f" from `inside`, and returns its digit.
int take_decimals(std::string& inside) {
  constexpr std::size_t kLength = 4;
  if (inside.size() <= kLength) return -1;
  const std::string end = inside.substr(inside.size() - kLength);
  if (!end.starts_with(":.") || std::isdigit(static_cast<unsigned char>(end[2])) == 0 ||
      end[3] != 'f')
    return -1;
  inside.resize(inside.size() - kLength);
  return end[2] - '0';
}

std::string value_text(const TextTemplate::Piece& piece, const Lookup& lookup) {
  try {
    const double value = evaluate(piece.value, lookup);
    return piece.decimals < 0 ? format_number(value)
                              : fmt::format("{:.{}f}", value, piece.decimals);
  } catch (const NoFiniteResult&) {
    return "?";  // Such as sectors a request, when an answer makes no request.
  }
}

}  // namespace

TextTemplate parse_text_template(const std::string& text, const std::string& origin) {
  TextTemplate text_template;
  TextTemplate::Piece piece;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const bool doubled = (c == '{' || c == '}') && at + 1 < text.size() && text[at + 1] == c;
    if (doubled) ++at;
    if (doubled || c != '{') {
      piece.words += c;
      continue;
    }
    const std::size_t close = text.find('}', at);
    if (close == std::string::npos) {
      throw Error(origin + ": a { is never closed; write {{ for a plain brace");
    }
    std::string inside = text.substr(at + 1, close - at - 1);
    piece.decimals = take_decimals(inside);
    piece.value = parse_expression(inside, origin);
    text_template.pieces.push_back(std::exchange(piece, {}));
    at = close;
  }
  if (!piece.words.empty()) text_template.pieces.push_back(piece);
  return text_template;
}

std::vector<Expression> expressions_in(const TextTemplate& text_template) {
  std::vector<Expression> expressions;
  for (const TextTemplate::Piece& piece : text_template.pieces) {
    if (piece.value) expressions.push_back(piece.value);
  }
  return expressions;
}

std::string fill_in(const TextTemplate& text_template, const Lookup& lookup) {
  std::string text;
  for (const TextTemplate::Piece& piece : text_template.pieces) {
    text += piece.words;
    if (piece.value) text += value_text(piece, lookup);
  }
  return text;
}

}  // namespace workbook
