#include "ptx/scopes.hpp"

#include <charconv>

namespace workbook::ptx {

void Scopes::open() {
  scopes_.push_back({.parent = current_, .depth = depth() + 1});
  current_ = scopes_.size() - 1;
}

void Scopes::declare(std::string_view name, Operand meaning) {
  scopes_[current_].names.insert_or_assign(std::string(name), std::move(meaning));
}

void Scopes::declare_registers(std::string_view name, Type type,
                               std::optional<std::uint64_t> count) {
  scopes_[current_].families.emplace(name, Family{type, count});
}

std::optional<Type> Scopes::register_type(const Scope& scope, std::string_view name) {
  // The family's name may itself end in digits, so try each place where the number could start.
  for (std::size_t split = name.size(); split > 0; --split) {
    const bool whole = split == name.size();
    std::uint64_t number = 0;
    if (!whole && std::from_chars(&name[split], name.end(), number).ec != std::errc{}) break;
    const auto [first, last] = scope.families.equal_range(name.substr(0, split));
    for (auto family = first; family != last; ++family) {
      const auto& count = family->second.count;
      if (whole ? !count : count && number < *count) return family->second.type;
    }
  }
  return std::nullopt;
}

const Operand* Scopes::find(std::string_view name, std::size_t scope, Function& function) {
  for (;; scope = scopes_[scope].parent) {
    Names& names = scopes_[scope].names;
    if (const auto found = names.find(name); found != names.end()) return &found->second;
    if (const auto type = register_type(scopes_[scope], name)) {
      const auto index = static_cast<std::uint32_t>(function.registers.size());
      function.registers.push_back({std::string(name), *type});
      return &names.emplace(name, Operand{.kind = Operand::Kind::reg, .index = index})
                  .first->second;
    }
    if (scope == 0) return nullptr;
  }
}

}  // namespace workbook::ptx
