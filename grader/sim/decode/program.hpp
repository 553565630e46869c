// A kernel and all that it calls, decoded once into handlers and register rows.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/arithmetic/arithmetic.hpp"
#include "sim/arithmetic/atomic_operation.hpp"
#include "sim/checks/block_order.hpp"
#include "sim/memory/region.hpp"

namespace workbook::sim {

class Warp;
struct Instruction;

/// Runs an instruction that is more than arithmetic. False when the running lanes have changed,
/// stopped or gone to another function, so that the warp must choose again what to run.
using Step = bool (*)(Warp&, const Instruction&, LaneMask lanes);

/// How unwritten bits get from an instruction's sources to its destinations.
enum class Flow : std::uint8_t {
  compute,    ///< Any unwritten bit spoils the whole result.
  carry_up,   ///< It spoils the bits above it, as in an addition.
  move_bits,  ///< Bits keep their state as they move; the steering operands must be written.
  bit_and,    ///< A written 0 gives a written bit.
  bit_or,     ///< A written 1 does.
  fresh,      ///< Destinations start written; a steering operand is an address or a decision.
  own,        ///< As `fresh`, but the step sees to its destinations.
};

enum class AddressSpace : std::uint8_t { generic, global, shared, local, parameter };

struct MemoryForm {
  AddressSpace space = AddressSpace::generic;
  AccessType type = AccessType::load;
  AccessClass race_class = AccessClass::read;
  Scope scope = Scope::device;
  std::uint8_t element_bytes = 0, elements = 1;
  bool is_volatile = false, releases = false;
  bool observes = false;  ///< An atomic read whose result is used: it may acquire, and poll.
  Operand address;
  std::uint64_t offset = 0;

  std::uint32_t bytes() const { return std::uint32_t{element_bytes} * elements; }
};

constexpr std::uint32_t kNoJoin = UINT32_MAX;

struct Instruction {
  ArithmeticHandler arithmetic = nullptr;
  Step step = nullptr;
  std::uint32_t line = 0;  ///< In Program::lines.
  std::uint32_t cost = 0;  ///< 1 for the last part of each PTX instruction.
  Operation operation;
  MemoryForm memory;
  std::array<AtomicFunction, 2> atomic{};  ///< For global memory, and for shared.
  /// A branch's instruction, or a member of Function::calls or Function::branch_tables.
  std::uint32_t target = 0;
  std::uint32_t join = kNoJoin;  ///< Where lanes that part here meet again.
  Flow flow = Flow::fresh;
  std::uint8_t destinations = 0, operands = 0;
  std::uint8_t steering = 0;                      ///< A bit for each operand: see Flow.
  std::array<std::uint8_t, kMaxOperands> bits{};  ///< The width of each operand; 1 for a predicate.

  Operand operand(std::size_t index) const { return operation.operands[index]; }
  bool is_memory_access() const { return memory.element_bytes != 0; }
};

/// Bytes of a frame's parameter array.
struct ParameterSpan {
  std::uint32_t offset = 0, bytes = 0;
};

struct Call {
  std::vector<ParameterSpan> results, arguments;
  std::uint32_t function = 0;  ///< Of a direct call, in Program::functions.
};

struct UnsetRegister {
  Operand operand;
  std::uint32_t line = 0;
};

struct Function {
  std::vector<Instruction> code;
  std::uint32_t rows = 0;
  /// Local arrays, whose `address` is from the start of their slot. The first, if there are any,
  /// holds the function's parameters and those of its calls.
  std::vector<Array> locals;
  std::vector<ParameterSpan> results, parameters;
  std::vector<UnsetRegister> unset_registers;  ///< Those that may be read before they are set.
  std::vector<Call> calls;
  std::vector<std::vector<std::uint32_t>> branch_tables;
};

/// A constant that each launch fills in from its arguments.
struct ArgumentConstant {
  Operand operand;
  std::uint32_t offset = 0;
  std::optional<ptx::Type> type;  ///< Nothing for the address of the argument.
};

struct SharedArray {
  Array array;
  bool dynamic = false;
};

struct Program {
  std::vector<Function> functions;  ///< As in the module; those out of reach have no code.
  std::uint32_t kernel = 0;
  std::vector<Row> constants;
  std::vector<ArgumentConstant> argument_constants;
  std::vector<SharedArray> shared;  ///< By slot.
  std::vector<Site> lines{0};
  bool barriers_only = true;  ///< It has no fence, warp barrier or barrier for some threads only.
};

/// Writes `value` to every lane of a constant.
void fill_constant(std::vector<Row>& constants, Operand operand, std::uint64_t value);

}  // namespace workbook::sim
