#include "grading/source_tokens.hpp"

#include "text/cpp_lexer.hpp"

namespace workbook {

std::vector<std::string> source_tokens(std::string_view source) {
  std::vector<std::string> tokens;
  for (const CppToken& token : code_tokens(source)) {
    if (token.kind != CppToken::Kind::punctuator) {
      tokens.emplace_back(token.text);
      continue;
    }
    // Sign by sign, so that an editor which closes up `> >` has not changed the file.
    for (const char sign : token.text) tokens.emplace_back(1, sign);
  }
  return tokens;
}

}  // namespace workbook
