#include "extension/ptx_match.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "extension/symbols.hpp"
#include "ptx/outline.hpp"
#include "text/strings.hpp"

namespace workbook::extension {
namespace {

using PartsByName = std::map<std::string_view, std::string>;

/// Not a string, a table of the compiler's, a function's static, or an empty tag of CUDA's own
/// libraries, of which each header that is included leaves a few.
bool host_code_may_name(const ptx::Statement& variable) {
  const std::string_view heading = variable.text.substr(0, variable.text.find(variable.name));
  if (heading.find(".global") == std::string_view::npos &&
      heading.find(".const") == std::string_view::npos)
    return false;
  for (const std::string_view start : {"$", "__unnamed_", "__const_$", "__cudart_", "_ZZ"}) {
    if (variable.name.starts_with(start)) return false;
  }
  const std::string name = demangled(std::string(variable.name));
  const bool is_cudas =
      name.find("::cuda::") != std::string::npos || name.find("::thrust::") != std::string::npos;
  return !is_cudas || !trim(variable.text).ends_with("[1];");
}

PartsByName interface_of(std::string_view ptx) {
  PartsByName parts;
  for (const ptx::Statement& each : ptx::outline(ptx)) {
    if (each.kind == ptx::Statement::Kind::kernel) parts[each.name] = trim(each.heading);
    if (each.kind == ptx::Statement::Kind::variable && host_code_may_name(each))
      parts[each.name] = trim(each.text);
  }
  return parts;
}

/// Without line tables, comments, and the numbers that count labels and strings through a module.
std::string instructions_in(std::string_view function) {
  std::string text;
  for (const std::string& line : split_lines(function)) {
    if (trim(line).starts_with(".loc\t") || trim(line).starts_with(".loc ")) continue;
    for (std::string word : split_words(line.substr(0, line.find("//")))) {
      if (word.starts_with('$') || word.starts_with("__") || word.starts_with("prototype_"))
        std::erase_if(word, [](char c) { return c == '$' || (c >= '0' && c <= '9'); });
      text.append(word).push_back(' ');
    }
  }
  return text;
}

PartsByName code_of(std::string_view ptx) {
  PartsByName parts;
  for (const ptx::Statement& each : ptx::outline(ptx)) {
    if (each.has_body()) parts[each.name] = instructions_in(each.text);
  }
  return parts;
}

}  // namespace

bool has_same_interface(std::string_view slice, std::string_view whole) {
  return interface_of(slice) == interface_of(whole);
}

bool has_same_code(std::string_view slice, std::string_view whole) {
  return has_same_interface(slice, whole) && code_of(slice) == code_of(whole);
}

}  // namespace workbook::extension
