#include "course/suggestion.hpp"

#include <fmt/core.h>

#include "text/strings.hpp"

namespace workbook {

std::string suggestion(const std::string& typed, const std::vector<std::string>& known) {
  constexpr std::size_t kMostListed = 24;
  if (const auto nearest = nearest_name(typed, known)) {
    return fmt::format("; did you mean \"{}\"?", *nearest);
  }
  if (known.empty() || known.size() > kMostListed) return "";
  return "; the choices are: " + join(known, ", ");
}

}  // namespace workbook
