#include "cli/command.hpp"

#include <fmt/core.h>

#include <charconv>

#include "storage/error.hpp"

namespace workbook::cli {

std::vector<std::string> Arguments::list(const std::string& name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>{} : found->second;
}

std::optional<std::string> Arguments::text(const std::string& name) const {
  const auto values = list(name);
  if (values.empty()) return std::nullopt;
  return values.back();
}

std::optional<std::uint64_t> Arguments::number(const std::string& name, std::uint64_t least,
                                               std::uint64_t most) const {
  const auto typed = text(name);
  if (!typed) return std::nullopt;
  std::uint64_t value = 0;
  const char* end = typed->data() + typed->size();
  const auto [stop, problem] = std::from_chars(typed->data(), end, value);
  if (problem != std::errc{} || stop != end || value < least || value > most) {
    throw Error(fmt::format("{} takes a whole number from {} to {}, not \"{}\"", name, least, most,
                            *typed));
  }
  return value;
}

}  // namespace workbook::cli
