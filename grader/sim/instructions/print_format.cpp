#include "sim/instructions/print_format.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>

namespace workbook::sim {
namespace {

constexpr int kMaxFieldWidth = 4096;

std::string_view take_any_of(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

int take_field_width(std::string_view& format, const PrintArguments& arguments) {
  if (format.starts_with('*')) {
    format.remove_prefix(1);
    return std::clamp(static_cast<int>(arguments.next(4)), -kMaxFieldWidth, kMaxFieldWidth);
  }
  int width = 0;
  for (const char digit : take_any_of(format, "0123456789")) {
    width = std::min(10 * width + (digit - '0'), kMaxFieldWidth);
  }
  return width;
}

struct Conversion {
  std::string flags;
  int width = 0, precision = -1;

  template <typename Value>
  std::string of(const std::string& type, Value value) const {
    const std::string format = "%" + flags + "*.*" + type;
    std::string text(std::snprintf(nullptr, 0, format.c_str(), width, precision, value), '\0');
    std::snprintf(text.data(), text.size() + 1, format.c_str(), width, precision, value);
    return text;
  }
};

/// `format` starts after the percent sign.
std::string take_conversion(std::string_view& format, const PrintArguments& arguments) {
  const std::string_view start = format;
  Conversion conversion{std::string(take_any_of(format, "-+ #0"))};
  conversion.width = take_field_width(format, arguments);
  if (!take_any_of(format, ".").empty()) conversion.precision = take_field_width(format, arguments);
  const std::string_view size = take_any_of(format, "hlzjtL");
  const char type = format.empty() ? '\0' : format[0];
  format.remove_prefix(format.empty() ? 0 : 1);

  const auto is_one_of = [type](std::string_view types) {
    return types.find(type) != std::string_view::npos;
  };
  if (type == '%') return "%";
  if (is_one_of("diouxX")) {
    if (!size.empty() && size[0] != 'h') {
      return conversion.of(std::string("ll") + type, static_cast<long long>(arguments.next(8)));
    }
    return conversion.of((size == "hh"  ? "hh"
                          : size == "h" ? "h"
                                        : "") +
                             std::string(1, type),
                         static_cast<int>(arguments.next(4)));
  }
  if (is_one_of("aAeEfFgG")) return conversion.of({type}, std::bit_cast<double>(arguments.next(8)));
  if (type == 'c') return conversion.of("c", static_cast<int>(arguments.next(4)));
  if (type == 'p') return conversion.of("p", reinterpret_cast<void*>(arguments.next(8)));
  if (type == 's') return conversion.of("s", arguments.string_at(arguments.next(8)).c_str());
  return "%" + std::string(start.substr(0, start.size() - format.size()));
}

}  // namespace

std::string format_print(std::string_view format, const PrintArguments& arguments) {
  constexpr std::size_t kMaxLength = 1 << 20;
  std::string text;
  while (!format.empty() && text.size() < kMaxLength) {
    const char next = format[0];
    format.remove_prefix(1);
    if (next == '%') {
      text += take_conversion(format, arguments);
    } else {
      text += next;
    }
  }
  return text;
}

}  // namespace workbook::sim
