// Not libnetpbm: Ubuntu 22.04's ends the process on a bad file. stb_image reads no plain PNM.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "course/formats/formats.hpp"
#include "storage/error.hpp"

namespace workbook::formats {
namespace {

bool is_pnm_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

void skip_pnm_comment(std::string_view& rest) {
  if (rest.starts_with('#')) rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
}

void skip_pnm_space(std::string_view& rest) {
  for (skip_pnm_comment(rest); !rest.empty() && is_pnm_space(rest[0]); skip_pnm_comment(rest))
    rest.remove_prefix(1);
}

/// The pixels of a plain bitmap are single digits, which need no space between them.
std::uint32_t take_pnm_number(std::string_view& rest, const char* what, bool one_digit = false) {
  skip_pnm_space(rest);
  if (rest.empty()) throw Error(fmt::format("it is cut short: {} is missing", what));
  std::uint32_t number = 0;
  const auto [end, error] =
      std::from_chars(rest.data(), rest.data() + (one_digit ? 1 : rest.size()), number);
  rest.remove_prefix(end - rest.data());
  if (error == std::errc::result_out_of_range) throw Error(fmt::format("{} is too large", what));
  if (error != std::errc() ||
      !(one_digit || rest.empty() || is_pnm_space(rest[0]) || rest[0] == '#'))
    throw Error(fmt::format("{} is no whole number of 0 or more", what));
  return number;
}

void take_raw_samples(std::string_view& rest, bool bitmap, std::size_t count, DataFile& file) {
  const std::size_t width = file.extents[0], size = file.white > 255 ? 2 : 1;
  const std::size_t row_bytes = bitmap ? (width + 7) / 8 : width * file.channels * size;
  const std::size_t bytes = row_bytes * file.extents[1];
  skip_pnm_comment(rest);
  // One space ends the header. Only the length tells CRLF from CR and a first sample of 10.
  const bool crlf = rest.starts_with("\r\n") && rest.size() >= bytes + 2;
  rest.remove_prefix(crlf ? 2 : std::min<std::size_t>(rest.size(), 1));
  require_bytes(rest, bytes);
  file.values.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    file.values[i] = bitmap ? rest[i / width * row_bytes + i % width / 8] >> (7 - i % width % 8) & 1
                            : unsigned_from({&rest[i * size], size}, true);
  }
  rest.remove_prefix(bytes);
}

}  // namespace

DataFile read_pnm(std::string_view bytes) {
  const int kind = bytes[1] - '0';
  const bool bitmap = kind % 3 == 1;
  std::string_view rest = bytes.substr(2);
  DataFile file{
      .extents = {take_pnm_number(rest, "its width"), take_pnm_number(rest, "its height")},
      .channels = kind % 3 == 0 ? 3U : 1U};
  file.white = bitmap ? 1 : take_pnm_number(rest, "its maxval");
  if (file.white < 1 || file.white > 65535)
    throw Error(fmt::format("its maxval is {}, and must be from 1 to 65535", file.white));
  const std::size_t count = checked_count(file);
  if (count == 0) throw Error("its width or height is 0");
  if (kind > 3) take_raw_samples(rest, bitmap, count, file);
  while (file.values.size() < count)
    file.values.push_back(take_pnm_number(rest, "a sample", bitmap));
  for (double& value : file.values) {
    if (value > file.white)
      throw Error(fmt::format("it has a sample of {}, above its maxval of {}", value, file.white));
    if (bitmap) value = 1 - value;
  }
  skip_pnm_space(rest);
  if (!rest.empty()) {
    throw Error(fmt::format("it holds more than the {} by {} pixels that its header calls for",
                            file.extents[0], file.extents[1]));
  }
  return file;
}

}  // namespace workbook::formats
