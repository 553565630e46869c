// What ptxas can know of a function's registers without running it.
#pragma once

#include <cstdint>
#include <vector>

#include "ptx/module.hpp"

namespace workbook::estimate {

class RegisterFacts {
 public:
  struct Register {
    std::vector<std::uint32_t> writes, reads;  ///< Instructions, in order.
    std::uint8_t low_zeros = 0;                ///< Of its value, up to those of 16.
    bool uniform = true;                       ///< The same in every lane.
  };

  explicit RegisterFacts(const ptx::Function& function);

  const Register& operator[](std::uint32_t reg) const { return registers_[reg]; }
  /// The one instruction that sets this operand; null if there are several, or it is no register.
  const ptx::Instruction* definition(const ptx::Operand& operand) const;
  /// Of an address too. A power of two, up to 16.
  std::uint32_t alignment(const ptx::Operand& operand) const { return 1U << low_zeros(operand); }
  bool is_uniform(const ptx::Operand& operand) const;
  /// Whether `instruction` is in a loop that leaves `operand` as it is.
  bool is_loop_invariant(const ptx::Operand& operand, std::uint32_t instruction) const;

 private:
  std::uint8_t low_zeros(const ptx::Operand& operand) const;
  std::uint8_t low_zeros_of_result(const ptx::Instruction& instruction) const;
  bool has_uniform_result(const ptx::Instruction& instruction) const;

  const ptx::Function& function_;
  std::vector<Register> registers_;
  struct Loop {
    std::uint32_t first, last;
  };
  std::vector<Loop> loops_;
};

}  // namespace workbook::estimate
