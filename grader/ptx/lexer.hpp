// PTX text as a stream of tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace workbook::ptx {

/// A token is a word (`ld.global.f32`, `.reg`, `%tid.x`), a number, a quoted string or one other
/// character. The end of the text is an empty token.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  std::string_view peek() const { return token_; }
  /// Of the next token, in the text.
  std::size_t offset() const { return token_.data() - text_.data(); }
  bool at_end() const { return token_.empty(); }
  bool at_number() const;
  bool at_name() const;
  bool at_directive() const { return token_.starts_with('.'); }
  bool at_string() const { return token_.starts_with('"'); }

  std::string_view take();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view take_name();
  std::uint64_t take_integer();
  std::string take_string();
  /// Passes over all up to and with `token`.
  void skip_past(std::string_view token);

  [[noreturn]] void fail(std::string_view problem) const;

 private:
  void skip_blanks_and_comments();
  std::size_t token_length() const;

  std::string_view text_, rest_, token_;
};

}  // namespace workbook::ptx
