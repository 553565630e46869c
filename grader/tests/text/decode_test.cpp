#include "text/decode.hpp"

#include <doctest/doctest.h>

#include <random>

#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook {

using namespace std::string_view_literals;

TEST_CASE("marks, wide encodings and line ends all decode to the same text") {
  for (const std::string_view saved :
       {"a\n\xC3\xA9\n"sv,
        "\xEF\xBB\xBF"
        "a\r\n\xC3\xA9\r\n"sv,
        "a\r\xC3\xA9\r"sv, "a\r\r\n\xE9\n\x1A"sv,
        "\xFF\xFE"
        "a\0\r\0\n\0\xE9\0\n\0"sv,
        "\xFE\xFF\0a\0\n\0\xE9\0\n"sv, "a\0\n\0\xE9\0\n\0"sv, "\0a\0\n\0\xE9\0\n"sv,
        "\xFF\xFE\0\0a\0\0\0\n\0\0\0\xE9\0\0\0\n\0\0\0"sv}) {
    CHECK(decode_text(saved) == "a\né\n");
  }
  CHECK(decode_text("\xFF\xFE\x3D\xD8\x00\xDE"sv) == "😀");
}

TEST_CASE("legacy code pages are told apart") {
  CHECK(decode_text("M\xFCller,Jos\xE9") == "Müller,José");
  CHECK(decode_text("puts(\"\xCF\xF0\xE8\xE2\xE5\xF2 \xEC\xE8\xF0\\n\");") ==
        "puts(\"Привет мир\\n\");");
  CHECK(decode_text("// \xCF\xDF\xB3\xCC\xCB\xF7\xD2\xFD") == "// 线程索引");
  CHECK(decode_text("// \x82\xB1\x82\xCC\x95\x5C\nx;") == "// この表\nx;");
  CHECK(decode_text("puts(\"\x95\x5C\");") == "puts(\"表\");");
  CHECK(decode_text("puts(\"\xA6\xA8\xA5\x5C\");") == "puts(\"成功\");");
  CHECK(decode_text("puts(\"termin\xE9\\n\");") == "puts(\"terminé\\n\");");
  CHECK(decode_text("Mu\xF1oz\nZoë") == "Muñoz\nZoë");
}

TEST_CASE("half of a character never swallows the next line, and a real continuation stays") {
  for (int lead = 0x81; lead <= 0xFE; ++lead) {
    for (const std::string before : {"// ", "// \xEC\xE8\xF0 \xEC\xE8\xF0 \xEC\xE8\xF0\n// "}) {
      CHECK(decode_text(before + static_cast<char>(lead) + "\\\r\nx;").find('\\') ==
            std::string::npos);
    }
  }
  CHECK(decode_text("#define A /* \xEC\xE8\xF0 */ \\\n1") == "#define A /* мир */ \\\n1");
}

TEST_CASE("any bytes become valid UTF-8 that cannot steer a terminal") {
  CHECK(terminal_safe("a\x1B[2J\r\n\tb\r\xFF\xE2\x80\xAE") == "a\\x1b[2J\n\tb\\x0d\uFFFD\\u202e");
  CHECK(terminal_safe_line("a\nb") == "a\\nb");
  CHECK_FALSE(is_utf8("\xC0\x80"));
  CHECK_FALSE(is_utf8("\xED\xA0\x80"));
  CHECK(utf8_prefix("aé", 2) == "a");
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string bytes(random() % 24, 0);
    for (char& byte : bytes) byte = static_cast<char>(random());
    CHECK(is_utf8(decode_text(bytes)));
    CHECK(is_utf8(valid_utf8(bytes)));
    CHECK(terminal_safe(bytes).find_first_of("\x1B\r\x7F") == std::string::npos);
  }
}

TEST_CASE("names compare without regard to case or to how an accent is stored") {
  CHECK(case_folded("MU\u0308LLER") == case_folded("Müller"));
  CHECK(case_folded("ИВАНОВ") == case_folded("иванов"));
  CHECK(case_folded("Müller") != case_folded("Möller"));
}

TEST_CASE("a near name is suggested, and a far one is not") {
  const std::vector<std::string> names = {"b-ragged-tail", "points", "hints", "n"};
  CHECK(nearest_name("b-raged-tial", names) == "b-ragged-tail");
  CHECK(nearest_name("ragged", names) == "b-ragged-tail");
  CHECK(nearest_name("Pionts", names) == "points");
  CHECK(nearest_name("x", names) == std::nullopt);
  CHECK(nearest_name("volume", names) == std::nullopt);
}

TEST_CASE("splitting keeps empty pieces, but for a final newline") {
  CHECK(join(split("a,,b,", ','), "|") == "a||b|");
  CHECK(join(split_lines("a\n\nb\n"), "|") == "a||b");
  CHECK(join(split_words(" a \t b\n"), "|") == "a|b");
}

}  // namespace workbook
