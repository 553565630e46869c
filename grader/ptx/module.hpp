// A PTX module as written, with its names resolved.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ptx/type.hpp"

namespace workbook::ptx {

enum class Space : std::uint8_t { global, constant, shared, local, param };

struct Operand {
  enum class Kind : std::uint8_t {
    integer,   ///< `value`.
    f32,       ///< The bits of a float in `value`.
    f64,       ///< The bits of a double in `value`.
    reg,       ///< Function::registers[index].
    variable,  ///< The address of Module::variables[index], plus `value`.
    frame,     ///< The address of Function::variables[index], plus `value`.
    function,  ///< Module::functions[index].
    label,     ///< Function::instructions[index].
    special,   ///< Any other `name`, such as %tid.x.
    sink,      ///< `_`.
    address,   ///< `[members[0] + value]`.
    vector,    ///< `{members}`.
    pair,      ///< `members[0]|members[1]`.
    list,      ///< `(members)`, or the labels of a branch table.
  };
  Kind kind = Kind::integer;
  bool negated = false;  ///< `!p`.
  std::uint32_t index = 0;
  std::uint64_t value = 0;
  std::string name;  ///< For a register, its selector: "b0" in `r1.b0`, "-" in front for `-r1`.
  std::vector<Operand> members;
};

/// A `.loc`: a line, and the call that it was inlined at.
struct Location {
  std::uint32_t file = 0, line = 0;
  std::uint32_t inlined_at = 0;  ///< An earlier member of Module::locations; 0 is none.
};

struct Instruction {
  std::string opcode;
  std::vector<std::string> modifiers;
  std::vector<Operand> operands;
  std::vector<Operand> guard;  ///< None or one.
  std::uint32_t location = 0;
  std::uint32_t offset = 0;  ///< In the module's text; 0 for the `ret` that the parser adds.
  bool of_no_line = false;   ///< Its `.loc` had line 0, and `location` is the one before.

  bool has(std::string_view modifier) const;
  /// Such as "ld.global.f32".
  std::string spelling() const;
};

/// A value in an initialiser that is known only once the module is loaded.
struct Relocation {
  std::uint64_t offset = 0;
  std::uint32_t bytes = 8;
  std::uint32_t shift = 0;  ///< `0xFF00(x)` stands for the address's second byte.
  Operand target;
};

struct Variable {
  std::string symbol;
  Space space = Space::global;
  Type type = Type::b8;
  std::uint64_t bytes = 0;
  std::uint32_t alignment = 1;
  bool external = false, managed = false;
  std::string initial;  ///< May be shorter than `bytes`: zeros follow.
  std::vector<Relocation> relocations;
};

struct Register {
  std::string name;
  Type type = Type::b32;
};

struct Function {
  std::string symbol;
  bool kernel = false, defined = false;
  std::uint32_t location = 0;
  std::uint32_t max_threads = 0;  ///< From __launch_bounds__; 0 is none.
  /// Each tuning directive and its numbers, such as "maxntid" with 256, 1, 1, or "maxnreg" with 64.
  std::map<std::string, std::vector<std::uint32_t>> tuning;
  /// Its results, then its parameters, then its local variables and its calls' arguments.
  std::vector<Variable> variables;
  std::uint32_t result_count = 0, parameter_count = 0;
  std::vector<Register> registers;  ///< Those that are used.
  std::vector<Instruction> instructions;
  std::vector<std::uint32_t> rolled_loops;  ///< The instructions that follow `.pragma "nounroll"`.
  /// In order, each with the instruction that follows it.
  std::vector<std::pair<std::string, std::uint32_t>> labels;
};

struct Module {
  std::string version;               ///< Of the PTX ISA, such as "9.0".
  std::vector<std::string> targets;  ///< Such as "sm_75" and "debug".
  std::vector<Variable> variables;   ///< With the shared ones that functions declare.
  std::vector<Function> functions;
  std::vector<Location> locations{Location{}};
  std::map<std::uint32_t, std::string> files;
};

/// Calls `visit` with `operand` and all that it holds.
template <typename Visit>
void for_each_part(const Operand& operand, const Visit& visit) {
  visit(operand);
  for (const Operand& member : operand.members) for_each_part(member, visit);
}

/// The bits of a literal as a value of `type`.
std::uint64_t literal_bits(const Operand& literal, Type type);

}  // namespace workbook::ptx
