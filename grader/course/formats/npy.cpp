// The header is a Python dictionary, which yaml-cpp reads once its tuples are lists. Not xtensor,
// whose reader must be told the type, and allocates whatever the header asks for.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "course/document.hpp"
#include "course/element_type.hpp"
#include "course/formats/formats.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"

namespace workbook::formats {
namespace {

/// As in NumPy.
constexpr std::size_t kLongestNpyHeader = 10'000, kMostNpyAxes = 64;

struct NpyHeader {
  std::string type;  ///< Such as "<f4". Empty for records.
  bool fortran_order = false;
  std::vector<std::uint32_t> extents;
};

NpyHeader take_npy_header(std::string_view& rest) {
  if (rest.size() < 6) throw Error("it is cut short");
  const int version = static_cast<unsigned char>(rest[0]);
  if (version < 1 || version > 3)
    throw Error(fmt::format("it has version {} of the .npy format, and 1 to 3 are known", version));
  const std::size_t length_bytes = version == 1 ? 2 : 4;
  const std::size_t length = unsigned_from(rest.substr(2, length_bytes), false);
  rest.remove_prefix(2 + length_bytes);
  if (length > kLongestNpyHeader) throw Error("its header is too long");
  require_bytes(rest, length);
  std::string text(trim(rest.substr(0, length)));
  rest.remove_prefix(length);
  // Python 2 ended long numbers with L.
  for (const auto& [from, to] : {std::pair{"(", "["}, {")", "]"}, {":", ": "}, {"L", ""}})
    text = replace_all(text, from, to);
  try {
    const Node root = parse_document(text, "header");
    constexpr std::string_view kTruths[] = {"False", "True"};
    NpyHeader header{.type = root.at("descr").scalar,
                     .fortran_order = root.at("fortran_order").choice(kTruths) == 1};
    for (const Node& axis : root.at("shape").items()) {
      const double extent = axis.number(0, std::numeric_limits<double>::max());
      if (extent != std::floor(extent)) axis.fail("this is no whole number");
      header.extents.push_back(std::min<double>(extent, kMostDataValues + 1));
    }
    std::reverse(header.extents.begin(), header.extents.end());
    return header;
  } catch (const Error&) {
    throw Error("its header is damaged: it must give descr, fortran_order and shape");
  }
}

double npy_value(char kind, std::size_t size, std::uint64_t bits) {
  if (kind == 'b') return bits != 0;
  if (kind == 'f') {
    if (size == 2) return from_float16(bits);
    return size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                     : std::bit_cast<double>(bits);
  }
  const bool negative = kind == 'i' && bits >> (8 * size - 1) != 0;
  const std::uint64_t magnitude = negative ? -(bits | ~std::uint64_t{0} << (8 * size - 1)) : bits;
  if (std::countl_zero(magnitude) + std::countr_zero(magnitude) <
      64 - std::numeric_limits<double>::digits) {
    throw Error(fmt::format("it holds {}{}, and whole numbers beyond 2^53 cannot be kept exactly",
                            negative ? "-" : "", magnitude));
  }
  return negative ? -static_cast<double>(magnitude) : static_cast<double>(magnitude);
}

/// Where Fortran's order, in which x is slowest, stores the value at `index`.
std::size_t fortran_index(std::size_t index, const std::vector<std::uint32_t>& extents) {
  std::size_t stored = 0;
  for (const std::uint32_t extent : extents) {
    stored = stored * extent + index % extent;
    index /= extent;
  }
  return stored;
}

}  // namespace

DataFile read_npy(std::string_view bytes) {
  std::string_view rest = bytes.substr(kNpyMagic.size());
  const NpyHeader header = take_npy_header(rest);
  constexpr std::string_view kTypes[] = {"b1", "i1", "i2", "i4", "i8", "u1",
                                         "u2", "u4", "u8", "f2", "f4", "f8"};
  const std::string type = header.type.substr(header.type.find_first_of("<>|=") == 0 ? 1 : 0);
  if (std::find(std::begin(kTypes), std::end(kTypes), type) == std::end(kTypes)) {
    throw Error(
        fmt::format("its dtype is {}: save it as bool, a whole number, or a float of 16 to 64 bits",
                    header.type.empty() ? "a record" : header.type));
  }
  if (header.extents.size() > kMostNpyAxes)
    throw Error(fmt::format("it has more than {} dimensions", kMostNpyAxes));
  DataFile file{.extents = header.extents};
  const std::size_t count = checked_count(file), size = type[1] - '0';
  require_bytes(rest, count * size);
  if (rest.size() > count * size)
    throw Error("it holds more than the array that its header describes");
  file.values.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t stored = header.fortran_order ? fortran_index(i, file.extents) : i;
    file.values[i] = npy_value(type[0], size,
                               unsigned_from({&rest[stored * size], size}, header.type[0] == '>'));
  }
  return file;
}

}  // namespace workbook::formats
