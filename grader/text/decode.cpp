#include "text/decode.hpp"

#include <iconv.h>
#include <uchardet.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

constexpr std::string_view kUtf8Bom = "\xEF\xBB\xBF";
constexpr std::size_t kSampleBytes = 4096;

struct Encoding {
  const char* name;  ///< As iconv knows it.
  std::size_t unit_bytes = 1;
};

/// With U+FFFD for each unit that is no part of a character.
std::string to_utf8(std::string bytes, const Encoding& encoding) {
  const iconv_t opened = ::iconv_open("UTF-8", encoding.name);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw Error(std::string("this system's iconv cannot read text in ") + encoding.name);
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, ::iconv_close);
  std::string text;
  char* from = bytes.data();
  for (std::size_t left = bytes.size(); left >= encoding.unit_bytes;) {
    char buffer[1024], *to = buffer;
    std::size_t room = sizeof buffer;
    const bool invalid = ::iconv(opened, &from, &left, &to, &room) == SIZE_MAX && errno != E2BIG;
    text.append(buffer, to);
    if (!invalid) continue;
    append_character(text, kReplacementCharacter);
    const std::size_t skipped = std::min(left, encoding.unit_bytes);
    from += skipped;
    left -= skipped;
  }
  return text;
}

/// UTF-16 or UTF-32, which uchardet knows only by a byte-order mark. Without one, the right
/// reading is the one that has no NUL and the most ASCII, in at least a quarter of its characters.
const Encoding* wide_encoding_of(std::string_view bytes) {
  static constexpr Encoding kWide[] = {
      {"UTF-32LE", 4}, {"UTF-32BE", 4}, {"UTF-16LE", 2}, {"UTF-16BE", 2}};
  const std::string sample(bytes.substr(0, 2 * kSampleBytes));
  if (is_utf8(bytes) && sample.find('\0') == std::string::npos) return nullptr;
  const Encoding* best = nullptr;
  std::size_t most_ascii = 0;
  for (const Encoding& encoding : kWide) {
    const std::string text = to_utf8(sample, encoding);
    if (text.starts_with(kUtf8Bom)) return &encoding;
    const std::size_t ascii =
        std::count_if(text.begin(), text.end(), [](unsigned char byte) { return byte < 0x80; });
    if (text.find('\0') == std::string::npos &&
        ascii > std::max(most_ascii, sample.size() / encoding.unit_bytes / 4)) {
      most_ascii = ascii;
      best = &encoding;
    }
  }
  return best;
}

/// `sample` is not empty. uchardet names a multi-byte encoding only once it has seen enough
/// characters, and a source file may have just one, so it is given the sample many times. It cannot
/// tell the Latin code pages apart by a name or two, so they are all read as Windows-1252.
Encoding legacy_encoding_of(std::string_view sample) {
  const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector(uchardet_new(), uchardet_delete);
  for (std::size_t fed = 0; fed < kSampleBytes; fed += sample.size()) {
    uchardet_handle_data(detector.get(), sample.data(), sample.size());
  }
  uchardet_data_end(detector.get());
  constexpr std::pair<std::string_view, const char*> kWindowsCodePages[] = {
      {"WINDOWS-1251", "CP1251"}, {"MAC-CYRILLIC", "CP1251"}, {"GB18030", "GB18030"},
      {"SHIFT_JIS", "CP932"},     {"BIG5", "BIG5"},           {"UHC", "CP949"}};
  for (const auto& [guess, code_page] : kWindowsCodePages) {
    if (guess == uchardet_get_charset(detector.get())) return {code_page};
  }
  return {"CP1252"};
}

/// Lines that are valid UTF-8 stay as they are, since two editors may have written one file.
std::string decode_legacy(std::string_view bytes) {
  std::vector<std::string> lines = split(bytes, '\n');
  std::string sample;
  for (const std::string& line : lines) {
    if (!is_utf8(line)) sample += line + '\n';
  }
  const Encoding encoding = legacy_encoding_of(sample);
  for (std::string& line : lines) {
    if (is_utf8(line)) continue;
    // Such a backslash is half of a character. After a wrong guess it would join two lines.
    const bool ends_in_pair = line.ends_with('\\') && (line[line.size() - 2] & 0x80) != 0;
    line = valid_utf8(to_utf8(line, encoding));
    if (ends_in_pair && line.ends_with('\\')) line.pop_back();
  }
  return join(lines, "\n");
}

/// A file that went through two conversions ends its lines with CR CR LF.
std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\r') {
      plain += text[i];
    } else if (!text.substr(i).starts_with("\r\n") && !text.substr(i).starts_with("\r\r\n")) {
      plain += '\n';
    }
  }
  return plain;
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  const Encoding* wide = wide_encoding_of(bytes);
  const std::string narrow =
      wide != nullptr ? to_utf8(std::string(bytes), *wide) : std::string(bytes);
  std::string_view body = narrow;
  while (body.starts_with(kUtf8Bom)) body.remove_prefix(kUtf8Bom.size());
  if (body.ends_with('\x1A')) body.remove_suffix(1);  // The end-of-file mark of DOS.
  std::string text = with_plain_line_ends(body);
  return is_utf8(text) ? text : decode_legacy(text);
}

std::string read_text(const std::filesystem::path& path, std::size_t limit) {
  return decode_text(read_file(path, limit));
}

}  // namespace workbook
