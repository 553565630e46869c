// The names of a function's nested blocks, where an inner name hides an outer one.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/module.hpp"

namespace workbook::ptx {

using Names = std::map<std::string, Operand, std::less<>>;

class Scopes {
 public:
  std::size_t current() const { return current_; }
  std::size_t depth() const { return scopes_[current_].depth; }
  void open();
  void close() { current_ = scopes_[current_].parent; }

  void declare(std::string_view name, Operand meaning);
  /// `.reg .b32 %r<9>` has the count 9, and a lone name none.
  void declare_registers(std::string_view name, Type type, std::optional<std::uint64_t> count);

  /// A register joins `function` when it is first used, so a vast declaration costs nothing.
  const Operand* find(std::string_view name, std::size_t scope, Function& function);

 private:
  struct Family {
    Type type;
    std::optional<std::uint64_t> count;
  };
  struct Scope {
    std::size_t parent = 0, depth = 0;
    Names names;
    std::multimap<std::string, Family, std::less<>> families;
  };
  static std::optional<Type> register_type(const Scope& scope, std::string_view name);

  std::vector<Scope> scopes_{1};
  std::size_t current_ = 0;
};

}  // namespace workbook::ptx
