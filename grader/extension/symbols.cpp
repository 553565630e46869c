#include "extension/symbols.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace workbook::extension {

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  return name ? name.get() : symbol;
}

bool is_in_namespace(std::string_view symbol, std::initializer_list<std::string_view> spaces) {
  if (!symbol.starts_with("_Z")) return false;
  // Such as N for a nested name, K for const, and TV for a virtual table.
  symbol.remove_prefix(std::min(symbol.size(), symbol.find_first_not_of("_ZNKROTVIHWG")));
  return std::ranges::any_of(spaces, [&](auto space) { return symbol.starts_with(space); });
}

}  // namespace workbook::extension
