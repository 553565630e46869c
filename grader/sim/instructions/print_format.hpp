// Formats a device printf on the host. Neither the format nor the arguments are trusted.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace workbook::sim {

struct PrintArguments {
  std::function<std::uint64_t(std::uint32_t bytes)> next;  ///< Of 4 or 8 bytes.
  std::function<std::string(std::uint64_t address)> string_at;
};

std::string format_print(std::string_view format, const PrintArguments& arguments);

}  // namespace workbook::sim
