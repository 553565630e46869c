// The files under every assets/ folder of the source, embedded at build time.
#pragma once

#include <span>
#include <string_view>

namespace workbook {

struct Asset {
  std::string_view path;  ///< From grader/, such as "report/assets/page.css".
  std::string_view content;
};

std::span<const Asset> assets();
std::string_view asset(std::string_view path);

}  // namespace workbook
