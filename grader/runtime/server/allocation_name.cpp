#include "runtime/server/allocation_name.hpp"

#include <algorithm>
#include <cctype>

#include "text/strings.hpp"

namespace workbook::runtime {
namespace {

constexpr std::size_t kLongestName = 40;
constexpr auto kNowhere = std::string_view::npos;

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// The variable, member or element with which `text` ends, such as `s.rows[i]`.
std::optional<std::string> trailing_name(std::string_view text) {
  text = trim(text);
  std::size_t start = text.size();
  while (start > 0) {
    const char c = text[start - 1];
    if (c == '>' && start > 1 && text[start - 2] == '-') {
      start -= 2;
    } else if (c == ']' && text.rfind('[', start - 1) != kNowhere) {
      start = text.rfind('[', start - 1);
    } else if (is_name_character(c) || c == '.') {
      --start;
    } else {
      break;
    }
  }
  text.remove_prefix(start);
  if (text.empty() || text.size() > kLongestName || !is_name_character(text[0]))
    return std::nullopt;
  return std::string(text);
}

/// The first argument of each allocating call in `statement`, without casts and `&`.
std::vector<std::string> allocated_pointers(std::string_view statement) {
  std::vector<std::string> names;
  for (const std::string_view call : {"cudaMalloc", "cudaHostAlloc", "cudaHostRegister"}) {
    for (auto at = statement.find(call); at != kNowhere; at = statement.find(call, at + 1)) {
      std::string_view argument = statement.substr(at, statement.find(',', at) - at);
      argument = argument.substr(0, argument.find_last_not_of(") \t") + 1);
      if (auto name = trailing_name(argument); name && !name->starts_with(call)) {
        names.push_back(*name);
      }
    }
  }
  return names;
}

/// `x` of `float* x = f(n);`, `Buffer<float> x(n);` or `allocate(&x, n);`.
std::optional<std::string> receiving_variable(std::string_view statement) {
  const std::size_t mark = statement.find_first_of("=({");
  if (mark == kNowhere) return std::nullopt;
  const std::string_view before = trim(statement.substr(0, mark));
  const std::string_view after = statement.substr(mark + 1);
  auto name = trailing_name(before);
  if (!name || before.starts_with("return ")) return std::nullopt;
  if (statement[mark] == '=') {
    // With several declarators, there is no telling which.
    return after.find('=') == kNowhere ? name : std::nullopt;
  }
  const std::string_view type = trim(before.substr(0, before.size() - name->size()));
  if (!type.empty() && !type.ends_with("::")) {
    const std::size_t close = after.find_first_of(")}");
    return close != kNowhere && trim(after.substr(close + 1)).starts_with(',') ? std::nullopt
                                                                               : name;
  }
  const std::string_view first = after.substr(0, after.find_first_of(",)"));
  return trim(first).starts_with('&') ? trailing_name(first) : std::nullopt;
}

}  // namespace

std::optional<std::string> allocation_name(const std::vector<std::string>& statements) {
  if (statements.empty()) return std::nullopt;
  const std::vector<std::string> pointers = allocated_pointers(statements[0]);
  if (pointers.size() > 1) return std::nullopt;
  if (pointers.empty()) return receiving_variable(statements[0]);
  // A helper's own pointer has one name for all its callers' arrays. Such names are generic.
  constexpr std::string_view kGeneric[] = {
      "p",     "d",       "ptr",    "ptr_", "dev", "device", "d_ptr",  "data",
      "data_", "pointer", "buffer", "buf",  "mem", "result", "devPtr", "memory"};
  const bool generic =
      std::find(std::begin(kGeneric), std::end(kGeneric), pointers[0]) != std::end(kGeneric);
  if (generic && statements.size() > 1) {
    return receiving_variable(statements[1]).value_or(pointers[0]);
  }
  return pointers[0];
}

}  // namespace workbook::runtime
