#include "text/decode.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "storage/files.hpp"
#include "text/code_page.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

struct WideEncoding {
  std::size_t unit_bytes = 2;
  bool big_endian = false;

  char32_t unit(std::string_view bytes, std::size_t index) const {
    char32_t value = 0;
    for (std::size_t i = 0; i < unit_bytes; ++i) {
      const std::size_t at = index * unit_bytes + (big_endian ? i : unit_bytes - 1 - i);
      value = value << 8 | static_cast<std::uint8_t>(bytes[at]);
    }
    return value;
  }
};

/// By the byte-order mark, or else by the zero bytes that pad its ASCII characters.
std::optional<WideEncoding> wide_encoding_of(std::string_view bytes) {
  constexpr WideEncoding kEncodings[] = {{4, false}, {4, true}, {2, false}, {2, true}};
  for (const WideEncoding& encoding : kEncodings) {
    if (bytes.size() >= encoding.unit_bytes && encoding.unit(bytes, 0) == 0xFEFF) return encoding;
  }
  std::optional<WideEncoding> best;
  std::size_t most_ascii = 0;
  for (const WideEncoding& encoding : kEncodings) {
    const std::size_t units = std::min<std::size_t>(bytes.size() / encoding.unit_bytes, 4096);
    std::size_t ascii = 0, zeros = 0;
    for (std::size_t i = 0; i < units; ++i) {
      const char32_t unit = encoding.unit(bytes, i);
      ascii += unit < 0x80 ? 1 : 0;
      zeros += unit == 0 ? 1 : 0;
    }
    if (zeros == 0 && ascii * 4 > units && ascii > most_ascii) {
      most_ascii = ascii;
      best = encoding;
    }
  }
  return best;
}

std::string decode_wide(std::string_view bytes, WideEncoding encoding) {
  std::string text;
  const std::size_t units = bytes.size() / encoding.unit_bytes;
  for (std::size_t i = 0; i < units; ++i) {
    char32_t character = encoding.unit(bytes, i);
    if (character >> 10 == 0xD800 >> 10 && i + 1 < units &&
        encoding.unit(bytes, i + 1) >> 10 == 0xDC00 >> 10) {
      character = 0x10000 + ((character & 0x3FF) << 10 | (encoding.unit(bytes, ++i) & 0x3FF));
    }
    append_character(text, character);
  }
  return text;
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
  const std::optional<WideEncoding> wide = wide_encoding_of(bytes);
  const std::string narrow = wide ? decode_wide(bytes, *wide) : std::string(bytes);
  std::string_view body = narrow;
  while (body.starts_with(kUtf8Mark)) body.remove_prefix(kUtf8Mark.size());
  if (body.ends_with('\x1A')) body.remove_suffix(1);  // The end-of-file mark of DOS.
  std::string text = with_plain_line_ends(body);
  return is_utf8(text) ? text : decode_code_page(text);
}

std::string read_text(const std::filesystem::path& path, std::size_t limit) {
  return decode_text(read_file(path, limit));
}

}  // namespace workbook
