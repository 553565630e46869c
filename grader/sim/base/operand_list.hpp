// An instruction's operands. There may be any number, and the first few are read without following
// a pointer, since that would be a large share of a simple instruction's time.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/base/registers.hpp"

namespace workbook::sim {

class OperandList {
 public:
  void push_back(Operand operand) {
    if (size_ == near_.size()) all_.assign(near_.begin(), near_.end());
    if (size_ < near_.size()) {
      near_[size_] = operand;
    } else {
      all_.push_back(operand);
    }
    ++size_;
  }
  void set(std::size_t index, Operand operand) {
    if (index < near_.size()) near_[index] = operand;
    if (!all_.empty()) all_[index] = operand;
  }

  std::size_t size() const { return size_; }
  Operand operator[](std::size_t index) const {
    return index < near_.size() ? near_[index] : all_[index];
  }
  std::span<const Operand> span() const {
    return {size_ <= near_.size() ? near_.data() : all_.data(), size_};
  }

 private:
  std::array<Operand, 4> near_;
  std::uint32_t size_ = 0;
  std::vector<Operand> all_;  // Empty unless there are more.
};

}  // namespace workbook::sim
