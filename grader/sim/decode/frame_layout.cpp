#include "sim/decode/frame_layout.hpp"

#include <algorithm>

#include "sim/memory/address_map.hpp"
#include "sim/program/unsupported.hpp"

namespace workbook::sim {
namespace {

std::uint64_t place_after(std::uint64_t& end, const ptx::Variable& variable) {
  const std::uint64_t start =
      (end + variable.alignment - 1) / variable.alignment * variable.alignment;
  end = start + variable.bytes;
  return start;
}

}  // namespace

std::vector<std::uint64_t> argument_offsets(const ptx::Function& kernel) {
  std::vector<std::uint64_t> offsets;
  std::uint64_t end = 0;
  for (std::uint32_t i = 0; i < kernel.parameter_count; ++i) {
    offsets.push_back(place_after(end, kernel.variables[i]));
    if (end > kMaxArgumentBytes) throw Unsupported{"more than 32 KiB of kernel arguments"};
  }
  offsets.push_back(end);
  return offsets;
}

FrameLayout::FrameLayout(const ptx::Function& function)
    : function_(function), kernel_arguments_(function.kernel ? function.parameter_count : 0) {
  const auto& variables = function.variables;
  if (function.kernel) {
    const std::vector<std::uint64_t> offsets = argument_offsets(function);
    for (std::uint32_t i = 0; i < kernel_arguments_; ++i) {
      spans_.push_back(
          {static_cast<std::uint32_t>(offsets[i]), static_cast<std::uint32_t>(variables[i].bytes)});
    }
  }
  spans_.resize(variables.size());
  addresses_.resize(variables.size());
  if (variables.size() == kernel_arguments_) return;

  locals_.push_back({"parameter", MemorySpace::local});
  std::uint64_t local_bytes = 0;
  for (std::uint32_t i = kernel_arguments_; i < variables.size(); ++i) {
    const ptx::Variable& variable = variables[i];
    if (variable.space == ptx::Space::param) {
      const std::uint64_t offset = place_after(locals_[0].bytes, variable);
      spans_[i] = {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(variable.bytes)};
      addresses_[i] = slot_address(0) + offset;
    } else {
      local_bytes += variable.bytes;
      addresses_[i] = slot_address(locals_.size());
      const bool depot = variable.symbol.starts_with("__local_depot") && depot_starts_.size() == 1;
      if (depot) find_depot_cuts(i);
      const std::size_t pieces = depot ? depot_starts_.size() : 1;
      for (std::size_t piece = 0; piece < pieces; ++piece) {
        add_local(depot_starts_[piece],
                  piece + 1 < pieces ? depot_starts_[piece + 1] : variable.bytes);
      }
    }
    if (std::max(local_bytes, locals_[0].bytes) > kMaxLocalBytes) {
      throw Unsupported{"more than 512 KiB of local memory for a thread"};
    }
  }
}

void FrameLayout::add_local(std::uint64_t start, std::uint64_t end) {
  locals_.push_back({"local array", MemorySpace::local, start, end - start});
}

bool FrameLayout::is_stack_pointer(const ptx::Operand& operand) const {
  if (operand.kind != ptx::Operand::Kind::reg) return false;
  const std::string& name = function_.registers[operand.index].name;
  return name == "%SP" || name == "%SPL";
}

void FrameLayout::find_depot_cuts(std::uint32_t depot) {
  std::vector<std::uint64_t> starts{0};
  for (const ptx::Instruction& instruction : function_.instructions) {
    const auto& operands = instruction.operands;
    if (operands.empty() || is_stack_pointer(operands[0])) continue;
    if (std::none_of(operands.begin(), operands.end(),
                     [&](const ptx::Operand& operand) { return is_stack_pointer(operand); })) {
      continue;
    }
    // Any other use of the pointer could reach across the cuts.
    if (instruction.spelling() != "add.u64" || operands.size() != 3 ||
        operands[2].kind != ptx::Operand::Kind::integer ||
        operands[2].value >= function_.variables[depot].bytes) {
      return;
    }
    starts.push_back(operands[2].value);
  }
  std::sort(starts.begin(), starts.end());
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
  depot_starts_ = std::move(starts);
}

std::uint64_t FrameLayout::offset_from(const ptx::Operand& base, std::uint64_t offset) const {
  if (!is_stack_pointer(base)) return offset;
  const auto after = std::upper_bound(depot_starts_.begin(), depot_starts_.end(), offset);
  return offset + (after - depot_starts_.begin() - 1) * kSlotBytes;
}

}  // namespace workbook::sim
