// The mutation operators: each makes one small, mechanical change to a source.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace workbook::mutation {

struct Mutant {
  /// The function and the changed line, as in "scale: if (i {< => <=} n) return;". It is unique,
  /// and holds no line number.
  std::string name;
  int line = 0;
  std::string source;
  bool device_only = false;  ///< Whether the host's code is surely unchanged.
};

/// Values that an answer might use in place of its arguments.
struct UsualArguments {
  std::string entry;
  std::map<std::size_t, double> by_position;
};

/// In the order of their lines. Some may not compile.
std::vector<Mutant> mutants_of(std::string_view source, const UsualArguments& usual);

}  // namespace workbook::mutation
