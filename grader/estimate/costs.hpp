// Where a multiprocessor's cycles went.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "device/estimate.hpp"

namespace workbook::estimate {

/// Cycles for which each unit was busy. For `latency`, cycles that warps waited for a result.
class Costs {
 public:
  explicit Costs(std::size_t instructions) : by_instruction_(instructions) {}

  void add(std::uint32_t instruction, Limit limit, double cycles) {
    by_instruction_[instruction][static_cast<std::size_t>(limit)] += cycles;
  }
  double of(std::size_t instruction, Limit limit) const {
    return by_instruction_[instruction][static_cast<std::size_t>(limit)];
  }
  double total(Limit limit) const {
    double sum = 0;
    for (std::size_t i = 0; i < by_instruction_.size(); ++i) sum += of(i, limit);
    return sum;
  }

 private:
  std::vector<std::array<double, kLimitCount>> by_instruction_;
};

/// A unit that serves one request after another.
class Server {
 public:
  /// When the request's turn comes.
  double take(double arrival, double cycles) {
    const double start = arrival > free_at_ ? arrival : free_at_;
    free_at_ = start + cycles;
    return start;
  }
  double free_at() const { return free_at_; }

 private:
  double free_at_ = 0;
};

}  // namespace workbook::estimate
