#include "text/cpp_lexer.hpp"

#include <doctest/doctest.h>

#include <random>

#include "text/edit.hpp"

namespace workbook {
namespace {

std::string spelt(std::string_view source, bool directives_only = false) {
  std::string text;
  for (const CppToken& token : code_tokens(source)) {
    if (token.in_directive || !directives_only) text.append(token.text).append("@");
  }
  return text;
}

}  // namespace

TEST_CASE("operators, numbers and literals are whole tokens") {
  CHECK(spelt("k<<<a->b,1'000>>>(x+=-.5e-3f);") == "k@<<<@a@->@b@,@1'000@>>>@(@x@+=@-@.5e-3f@)@;@");
  CHECK(spelt(R"x(u8"a\"//" '"' R"-(")" /*)-" FOUR"b")x") ==
        R"x(u8"a\"//"@'"'@R"-(")" /*)-"@FOUR@"b"@)x");
  CHECK(spelt("it's\nx") == "it@'s@x@");
}

TEST_CASE("comments and directives go on past a backslash, and lines are counted") {
  CHECK(spelt("a // b \\ \n c\nd /* e\n */ f /*/ g") == "a@d@f@");
  CHECK(spelt("a # b\n /**/ # if \\\n c /*\n*/ d\ne\n%:f", true) == "#@if@c@d@%:@f@");
  const CppToken last = code_tokens("a /*\n*/ \\\n\n b").back();
  CHECK(last.line == 4);
  CHECK(last.offset == 12);
}

TEST_CASE("the tokens of any text make up that text") {
  constexpr std::string_view kAlphabet = "R\"'()/*\\\n #1e+.<u8\xC3";
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::string source(random() % 20, 0), joined;
    for (char& c : source) c = kAlphabet[random() % kAlphabet.size()];
    for (const CppToken& token : lex_cpp(source)) joined += token.text;
    CHECK(joined == source);
  }
}

TEST_CASE("tokens can be replaced") {
  const std::string_view source = "i < n + 1";
  const std::vector<CppToken> tokens = code_tokens(source);
  CHECK(edited(source, {{tokens[1].text, "<="}, {text_of({&tokens[3], 2}), "- 2"}}) ==
        "i <= n - 2");
}

}  // namespace workbook
