// The memory that grading one case may take. It is counted by rule, and not measured, so that an
// answer passes the cap at the same point on every machine.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

#include "device/finding.hpp"

namespace workbook {

/// It ends the case, whatever was going on. Code on its way may give the finding a line.
class MemoryCapPassed : public std::runtime_error {
 public:
  explicit MemoryCapPassed(Finding found)
      : std::runtime_error(found.message), finding(std::move(found)) {}

  Finding finding;
};

struct MemoryBudget {
  std::uint64_t cap = 0;  ///< 0 is none.
  std::uint64_t used = 0;

  /// Throws MemoryCapPassed, for `asker`, which would hold `bytes`.
  [[noreturn]] void refuse(const std::string& asker, std::uint64_t bytes) const;
};

/// One holder's part of a budget, which it gives back when it goes. Set it before taking memory.
class MemoryCharge {
 public:
  MemoryCharge() = default;
  /// `budget` may be null. The finding calls the holder `what` followed by `name`.
  MemoryCharge(MemoryBudget* budget, const char* what, std::string name = {})
      : budget_(budget), what_(what), name_(std::move(name)) {}
  MemoryCharge(MemoryCharge&& other) noexcept { *this = std::move(other); }
  MemoryCharge& operator=(MemoryCharge&& other) noexcept {
    std::swap(budget_, other.budget_);
    std::swap(what_, other.what_);
    std::swap(name_, other.name_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~MemoryCharge() {
    if (budget_ != nullptr) budget_->used -= bytes_;
  }

  /// Throws MemoryCapPassed, with nothing changed.
  void set(std::uint64_t bytes) {
    if (budget_ == nullptr) return;
    const std::uint64_t used = budget_->used - bytes_ + bytes;
    if (bytes > bytes_ && budget_->cap != 0 && used > budget_->cap) [[unlikely]]
      budget_->refuse(what_ + name_, bytes);
    budget_->used = used;
    bytes_ = bytes;
  }
  std::uint64_t bytes() const { return bytes_; }
  /// A new one, of no bytes, on the same budget and under the same name.
  MemoryCharge another(const char* what) const { return {budget_, what, name_}; }

 private:
  MemoryBudget* budget_ = nullptr;
  const char* what_ = "";
  std::string name_;
  std::uint64_t bytes_ = 0;
};

}  // namespace workbook
