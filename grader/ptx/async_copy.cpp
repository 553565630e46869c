#include "ptx/async_copy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "ptx/lexer.hpp"
#include "ptx/parser.hpp"
#include "text/edit.hpp"

namespace workbook::ptx {
namespace {

/// A register, and perhaps an offset, in brackets. Returns what is inside them.
std::string take_address(Lexer& lexer) {
  lexer.expect("[");
  std::string address(lexer.take_name());
  if (lexer.accept("+")) address += fmt::format("+{}", lexer.take_integer());
  lexer.expect("]");
  lexer.expect(",");
  return address;
}

/// Bytes beyond the source's size are zero, and are not read.
std::string plain_copy(Lexer& lexer) {
  const std::string to = take_address(lexer), from = take_address(lexer);
  const std::uint64_t bytes = lexer.take_integer();
  const std::uint64_t source_bytes = lexer.accept(",") ? lexer.take_integer() : bytes;
  if ((bytes != 4 && bytes != 8 && bytes != 16) || source_bytes > bytes) lexer.fail("a bad size");

  std::string code = "{ .reg .b32 %copied<4>; ";
  if (source_bytes == bytes) {
    const char* vector = bytes == 4 ? "" : bytes == 8 ? ".v2" : ".v4";
    const char* words = bytes == 4   ? "%copied0"
                        : bytes == 8 ? "{%copied0, %copied1}"
                                     : "{%copied0, %copied1, %copied2, %copied3}";
    return code + fmt::format("ld.global{0}.b32 {1}, [{2}]; st.shared{0}.b32 [{3}], {1}; }}",
                              vector, words, from, to);
  }
  for (std::uint64_t i = 0; i < bytes; ++i) {
    code += i < source_bytes ? fmt::format("ld.global.u8 %copied0, [{}+{}]; ", from, i)
                             : "mov.b32 %copied0, 0; ";
    code += fmt::format("st.shared.u8 [{}+{}], %copied0; ", to, i);
  }
  return code + "}";
}

/// The edit for the instruction at which `lexer` stands, if it is one of the forms that we take.
std::optional<Edit> lowered_instruction(Lexer lexer) try {
  const std::string_view opcode = lexer.take();
  std::string code;
  if (opcode == "cp.async.ca.shared.global" || opcode == "cp.async.cg.shared.global") {
    code = plain_copy(lexer);
  } else if (opcode == "cp.async.wait_group") {
    lexer.take_integer();
  } else if (opcode != "cp.async.commit_group") {
    return std::nullopt;
  }
  if (lexer.peek() != ";") return std::nullopt;
  const std::string_view whole(opcode.begin(), lexer.peek().end());
  return Edit{whole, code.append(std::count(whole.begin(), whole.end(), '\n'), '\n')};
} catch (const ParseError&) {
  return std::nullopt;
}

}  // namespace

std::string with_plain_copies(std::string_view text) {
  if (text.find("cp.async.") == std::string_view::npos) return std::string(text);
  std::vector<Edit> edits;
  bool guarded = false;
  for (Lexer lexer(text); !lexer.at_end(); lexer.take()) {
    const std::string_view token = lexer.peek();
    guarded = token == "@" || (guarded && token != ";");
    const bool is_edited = !edits.empty() && token.begin() < edits.back().part.end();
    if (guarded || is_edited || !token.starts_with("cp.async.")) continue;
    // A lexer of its own, since an error counts the lines from the start of the lexer's text.
    if (auto edit = lowered_instruction(Lexer({token.begin(), text.end()}))) edits.push_back(*edit);
  }
  return edited(text, edits);
}

}  // namespace workbook::ptx
