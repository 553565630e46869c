// For each instruction of a function of a -G build: its line, its scope, and the variables that get
// a value there.
//
// DWARF gives a variable's register for ranges of the code, which is wrong wherever control jumps
// into one. So the start of a range is taken as an assignment, and followed as the thread runs.
#pragma once

#include <climits>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "device/finding.hpp"
#include "dwarf/debug_info.hpp"
#include "ptx/module.hpp"

namespace workbook::debug {

struct Home {
  enum class Kind : std::uint8_t {
    nowhere,
    in_register,
    at_register,
    local,
    module_variable,
    argument,
    constant,
  };
  Kind kind = Kind::nowhere;
  std::uint32_t index = 0;  ///< Of the register, the variable or the kernel's argument.
  std::uint64_t value = 0;  ///< The offset, or the constant's bits.
};

struct MappedVariable {
  std::string name;
  dwarf::TypeId type = 0;
  std::uint32_t scope = 0;
  int first_line = 0, last_line = INT_MAX;  ///< A parameter starts at 0.
  std::optional<Home> fixed;                ///< Else it goes by assignments.
};

struct Assignment {
  std::uint32_t variable = 0;
  Home home;
  int stale_from = INT_MAX;  ///< The line of a later assignment that has no code.
};

struct MappedScope {
  std::uint32_t parent = 0;
  std::string function;  ///< Empty for a block.
};

struct MappedInstruction {
  SourceLine where;  ///< Line 0 outside the student's files.
  /// Running it means running that line. Moves and jumps where paths join do not.
  bool is_of_line = false;
  bool is_jumped_to = false;
  std::uint32_t scope = 0;
  std::vector<Assignment> assignments;  ///< That hold once a thread has got here.
  std::vector<std::uint32_t> expired;   ///< Variables whose values end with a loop's round.
};

struct FunctionMap {
  const ptx::Function* code = nullptr;
  std::vector<MappedInstruction> instructions;
  std::vector<MappedScope> scopes;  ///< The first is the function.
  std::vector<MappedVariable> variables;

  /// The scope itself or the nearest round it that is a function, inlined or not.
  std::uint32_t function_scope(std::uint32_t scope) const {
    while (scope != 0 && scopes[scope].function.empty()) scope = scopes[scope].parent;
    return scope;
  }
};

class DebugModule;

FunctionMap map_function(const DebugModule& module, std::uint32_t function);

}  // namespace workbook::debug
