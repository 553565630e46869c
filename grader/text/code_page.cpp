#include "text/code_page.hpp"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

/// A byte beyond ASCII, with its neighbours. The ends of a line read as newlines.
struct Neighbourhood {
  int before, byte, after;
};

/// How such a byte reads in one code page: the length of its character, and how usual that is.
struct Reading {
  std::size_t length;
  int likelihood;
};

constexpr Reading kImpossible = {1, -20};

bool within(int byte, int least, int most) { return byte >= least && byte <= most; }
bool is_ascii_letter(int byte) { return within(byte | 0x20, 'a', 'z'); }

Reading read_western(Neighbourhood at) {
  if (at.byte == 0x81 || at.byte == 0x8D || within(at.byte, 0x8F, 0x90) || at.byte == 0x9D) {
    return kImpossible;
  }
  if (at.byte >= 0xC0 && (is_ascii_letter(at.before) || is_ascii_letter(at.after))) return {1, 3};
  return {1, at.before < 0x80 && at.after < 0x80 ? 2 : 0};
}

Reading read_cyrillic(Neighbourhood at) {
  if (at.byte == 0x98) return kImpossible;
  if (is_ascii_letter(at.before) || is_ascii_letter(at.after)) return {1, 0};
  if (at.before < 0xC0 && at.after < 0xC0) return {1, 1};
  if (at.byte >= 0xE0 || at.byte == 0xB8) return {1, 3};
  return {1, at.byte < 0xC0 ? -1 : at.before < 0x80 ? 3 : at.before < 0xE0 ? 1 : -1};
}

Reading read_gbk(Neighbourhood at) {
  if (!within(at.byte, 0x81, 0xFE) || !within(at.after, 0x40, 0xFE)) return kImpossible;
  const bool common = within(at.byte, 0xB0, 0xD7) || within(at.byte, 0xA1, 0xA3);
  return {2, common && at.after >= 0xA1 ? 5 : 1};
}

Reading read_shift_jis(Neighbourhood at) {
  if (within(at.byte, 0xA1, 0xDF)) return {1, 0};
  if (at.byte == 0x80 || at.byte == 0xA0 || at.byte > 0xFC || !within(at.after, 0x40, 0xFC)) {
    return kImpossible;
  }
  return {2, at.byte <= 0x98 && !is_ascii_letter(at.before) ? 4 : 0};
}

Reading read_big5(Neighbourhood at) {
  if (!within(at.byte, 0xA1, 0xF9) || !(within(at.after, 0x40, 0x7E) || at.after >= 0xA1)) {
    return kImpossible;
  }
  return {2, at.byte <= 0xC6 && !is_ascii_letter(at.before) ? 4 : 0};
}

struct CodePage {
  const char* name;
  Reading (*read)(Neighbourhood);
};

constexpr CodePage kCodePages[] = {{"CP1252", read_western},
                                   {"CP1251", read_cyrillic},
                                   {"GBK", read_gbk},
                                   {"CP932", read_shift_jis},
                                   {"BIG5", read_big5}};

Reading reading_at(const CodePage& page, std::string_view line, std::size_t index) {
  const auto byte = [&](std::size_t i) {
    return i < line.size() ? static_cast<std::uint8_t>(line[i]) : int{'\n'};
  };
  if (byte(index) < 0x80) return {1, 0};
  const Reading reading = page.read({byte(index - 1), byte(index), byte(index + 1)});
  // Nobody continues a line straight after a letter: that backslash is half of a character.
  const bool splices = reading.length == 1 && line.substr(index + 1) == "\\";
  return splices ? Reading{2, kImpossible.likelihood} : reading;
}

std::int64_t likelihood_of(const CodePage& page, const std::vector<std::string*>& lines) {
  std::int64_t total = 0;
  for (const std::string* line : lines) {
    for (std::size_t i = 0; i < line->size();) {
      const Reading reading = reading_at(page, *line, i);
      total += reading.likelihood;
      i += reading.length;
    }
  }
  return total;
}

class Converter {
 public:
  explicit Converter(const CodePage& page) : page_(page), state_(iconv_open("UTF-8", page.name)) {}
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() {
    if (is_open()) iconv_close(state_);
  }

  std::string convert(std::string_view line) const {
    std::string text;
    for (std::size_t i = 0; i < line.size();) {
      const Reading reading = reading_at(page_, line, i);
      if (static_cast<std::uint8_t>(line[i]) < 0x80) {
        text += line[i];
      } else if (reading.likelihood == kImpossible.likelihood ||
                 !append_converted(text, std::string(line.substr(i, reading.length)))) {
        append_character(text, kReplacementCharacter);
      }
      i += reading.length;
    }
    return text;
  }

 private:
  bool is_open() const { return reinterpret_cast<std::intptr_t>(state_) != -1; }

  bool append_converted(std::string& text, std::string character) const {
    char converted[16];
    char *from = character.data(), *to = converted;
    std::size_t left = character.size(), room = sizeof converted;
    if (!is_open() || iconv(state_, &from, &left, &to, &room) == SIZE_MAX) return false;
    text.append(converted, to);
    return true;
  }

  const CodePage& page_;
  iconv_t state_;
};

}  // namespace

std::string decode_code_page(std::string_view bytes) {
  std::vector<std::string> lines = split(bytes, '\n');
  std::vector<std::string*> legacy;
  for (std::string& line : lines) {
    if (!is_utf8(line)) legacy.push_back(&line);
  }
  const Converter converter(*std::max_element(
      std::begin(kCodePages), std::end(kCodePages), [&](const CodePage& a, const CodePage& b) {
        return likelihood_of(a, legacy) < likelihood_of(b, legacy);
      }));
  for (std::string* line : legacy) *line = converter.convert(*line);
  return join(lines, "\n");
}

}  // namespace workbook
