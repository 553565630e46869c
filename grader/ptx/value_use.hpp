// What a function does with a value that it loads. This tells a flag that a thread waits on from
// data that merely happens to be volatile.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "ptx/control_flow.hpp"
#include "ptx/module.hpp"

namespace workbook::ptx {

struct ValueUse {
  bool stored = false;   ///< It reaches memory, or is an address.
  bool decides = false;  ///< It decides a branch.
  bool polls = false;    ///< It decides whether a loop reads the same word again.
};

class ValueFlow {
 public:
  ValueFlow(const Function& function, const ControlFlow& flow);

  /// For the instruction with this index, a load or an atomic.
  ValueUse use_of(std::uint32_t load);

 private:
  /// The variable that `operand` points into; 0 if that is not known.
  std::uint32_t pointee_of(const Operand& operand);
  /// The variable that a shared or local access touches; 0 for any other instruction.
  std::uint32_t variable_of(const Instruction& access);
  /// Whether the branch at `branch` decides if a loop reads the address of `load`.
  bool controls_read(std::uint32_t branch, const Instruction& load);

  const Function& function_;
  const ControlFlow& flow_;
  /// By register: the variable that it points into, as a further register; or 0.
  std::vector<std::uint32_t> pointees_;
  std::map<std::pair<Operand::Kind, std::uint32_t>, std::uint32_t> variables_;
  /// By register. Each shared or local variable counts as one more, and so do all unknown ones.
  std::vector<std::vector<std::uint32_t>> readers_;
  /// By branch: the loads and atomics that it controls.
  std::map<std::uint32_t, std::vector<std::uint32_t>> controlled_;
};

}  // namespace workbook::ptx
