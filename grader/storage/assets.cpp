#include "storage/assets.hpp"

#include <stdexcept>
#include <string>

namespace workbook {

std::string_view asset(std::string_view path) {
  for (const Asset& candidate : assets()) {
    if (candidate.path == path) return candidate.content;
  }
  throw std::logic_error("no embedded file " + std::string(path));
}

}  // namespace workbook
