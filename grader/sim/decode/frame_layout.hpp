// Where a function's parameters and local variables lie.
#pragma once

#include <cstdint>
#include <vector>

#include "ptx/module.hpp"
#include "sim/program/program.hpp"

namespace workbook::sim {

constexpr std::uint64_t kMaxArgumentBytes = 32 << 10;

/// nvcc puts all of a function's local arrays in one depot, and takes each one's address by adding
/// its offset to %SP or %SPL. Cutting the depot there lets an overflow into the next array be seen.
class FrameLayout {
 public:
  /// Throws Unsupported past the limits.
  explicit FrameLayout(const ptx::Function& function);

  const std::vector<Array>& locals() const { return locals_; }
  bool is_kernel_argument(std::uint32_t variable) const { return variable < kernel_arguments_; }
  /// Among the launch's arguments, or in the frame's parameter array.
  ParameterSpan span_of(std::uint32_t variable) const { return spans_[variable]; }
  /// In a frame whose first slot is 0.
  std::uint64_t address_of(std::uint32_t variable) const { return addresses_[variable]; }
  /// What to add to `base` in place of `offset`: the same, unless it points to a depot.
  std::uint64_t offset_from(const ptx::Operand& base, std::uint64_t offset) const;

 private:
  bool is_stack_pointer(const ptx::Operand& operand) const;
  void find_depot_cuts(std::uint32_t depot);
  void add_local(std::uint64_t start, std::uint64_t end);

  const ptx::Function& function_;
  std::uint32_t kernel_arguments_;
  std::vector<Array> locals_;
  std::vector<ParameterSpan> spans_;
  std::vector<std::uint64_t> addresses_;
  std::vector<std::uint64_t> depot_starts_{0};
};

/// The offset of each argument of a kernel, and last their size.
std::vector<std::uint64_t> argument_offsets(const ptx::Function& kernel);

}  // namespace workbook::sim
