// Numbers the places that a program calls from, so that source lines are looked up only if needed.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runtime/protocol.hpp"
#include "runtime/server/line_table.hpp"

namespace workbook::runtime {

class CallSites {
 public:
  explicit CallSites(LineTable& table) : table_(table) {}

  /// From 1. Once a program has called from very many places, all new ones share a number.
  int number(const Stack& stack);

  /// The student's own lines on the call's stack, innermost first.
  std::vector<SourceLine> lines(int call) const;
  /// The source text at each of those lines.
  std::vector<std::string> statements(int call) const;
  /// What to call the memory that this call allocates.
  const std::string& allocation_name(int call);

  /// Gives findings source lines for their kHostCallFile lines, and groups them again. One that is
  /// left with no line gets `fallback`.
  std::vector<Finding> with_source_lines(std::vector<Finding> findings,
                                         const SourceLine& fallback) const;

 private:
  using Frames = std::vector<std::uint32_t>;

  LineTable& table_;
  std::map<Frames, int> numbers_;
  std::vector<const Frames*> stacks_;
  std::map<int, std::string> allocation_names_;
  std::map<int, int> unnamed_on_line_;
};

}  // namespace workbook::runtime
