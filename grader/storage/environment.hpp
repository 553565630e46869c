// The grader's environment variables, of which an empty one counts as unset.
#pragma once

#include <cstdlib>
#include <string>

namespace workbook {

inline std::string environment_value(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

}  // namespace workbook
