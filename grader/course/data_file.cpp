#include "course/data_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/formats/formats.hpp"
#include "storage/error.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

bool is_pnm(std::string_view bytes) {
  return bytes.size() > 1 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6';
}

DataFile read_any_format(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return formats::read_png(bytes);
  if (bytes.starts_with(formats::kNpyMagic)) return formats::read_npy(bytes);
  if (is_pnm(bytes)) return formats::read_pnm(bytes);
  // An editor may have saved a plain PNM with a byte order mark, or as UTF-16.
  if (const std::string start = decode_text(bytes.substr(0, 64)); is_pnm(start)) {
    if (start[1] > '3') throw Error("it has been saved as text, which damages a raw picture");
    return formats::read_pnm(decode_text(bytes));
  }
  if (bytes.empty()) throw Error("it is empty");
  constexpr std::pair<std::string_view, const char*> kOthers[] = {
      {"\xFF\xD8\xFF", "it is a JPEG picture: convert it to PNG"},
      {"PK\3\4", "it is a zip or .npz archive: save one array, with numpy.save"},
      {"version https://git-lfs", "it is a Git LFS pointer: run `git lfs pull`"}};
  for (const auto& [start, cause] : kOthers) {
    if (bytes.starts_with(start)) throw Error(cause);
  }
  throw Error("it does not start as a PNG, PPM, PGM, PBM or .npy file does");
}

}  // namespace

std::size_t formats::checked_count(const DataFile& file) {
  std::uint64_t count = file.channels;
  for (const std::uint32_t extent : file.extents)
    count = std::min(count * extent, kMostDataValues + 1);
  if (count > kMostDataValues)
    throw Error(fmt::format("it has more than the limit of {} values", kMostDataValues));
  return count;
}

void formats::require_bytes(std::string_view data, std::size_t needed) {
  if (data.size() < needed) {
    throw Error(fmt::format("it is cut short: its header calls for {} bytes, and {} follow", needed,
                            data.size()));
  }
}

bool is_data_file(const std::filesystem::path& name) {
  constexpr std::string_view kSuffixes[] = {".png", ".ppm", ".pgm", ".pbm", ".pnm", ".npy"};
  return std::find(std::begin(kSuffixes), std::end(kSuffixes),
                   lower_case(name.extension().string())) != std::end(kSuffixes);
}

DataFile parse_data_file(std::string_view bytes, const std::string& name) {
  try {
    return read_any_format(bytes);
  } catch (const Error& error) {
    throw Error(fmt::format("{} cannot be read: {}", name, error.what()));
  }
}

}  // namespace workbook
