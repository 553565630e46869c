#include "extension/symbols.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "text/strings.hpp"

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

std::optional<Instance> instance_named(const std::string& symbol) {
  std::string text = replace_all(demangled(symbol), "(anonymous namespace)::", "");
  // nvcc puts what is private to a unit in a namespace of its own.
  for (std::size_t at = 0; (at = text.find("_INTERNAL_", at)) != std::string::npos; ++at) {
    const std::size_t end = text.find("::", at);
    if (end != std::string::npos && at > 0 &&
        std::string_view(" <(").find(text[at - 1]) != std::string::npos)
      text.erase(at, end + 2 - at);
  }
  // From the end: the parameters, the name, and the space after the return type.
  std::size_t parameters = 0, name = text.size();
  for (int depth = 0; name > 0 && (depth > 0 || text[name - 1] != ' '); --name) {
    const char c = text[name - 1];
    depth += static_cast<int>(c == ')' || c == '>') - static_cast<int>(c == '(' || c == '<');
    if (depth == 0 && parameters == 0) parameters = name - 1;
  }
  if (name == 0 || parameters <= name || text[parameters - 1] != '>') return std::nullopt;
  return Instance{text.substr(name, parameters - name), text.substr(parameters)};
}

}  // namespace workbook::extension
