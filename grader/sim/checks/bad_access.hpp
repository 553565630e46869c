// Finds accesses that are out of bounds, misaligned, or through an invalid pointer.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "sim/execution/warp.hpp"

namespace workbook::sim {

/// Gathers the lanes of one instruction, so that each kind is reported once for all of them.
class BadAccesses {
 public:
  BadAccesses(Warp& warp, const Instruction& instruction)
      : warp_(warp), instruction_(instruction) {}

  /// What is wrong with an access at `offset` from the start of `region`, which may be null.
  std::optional<FindingKind> check(std::uint32_t lane, std::uint64_t address, const Region* region,
                                   std::int64_t offset);
  void report() const;

 private:
  struct Fault {
    LaneMask lanes = 0;
    std::uint64_t address = 0;  // These of the first lane.
    const Region* region = nullptr;
    std::int64_t offset = 0;
  };
  void describe_out_of_bounds(const Fault& fault, Finding& finding) const;
  void describe_invalid_pointer(const Fault& fault, Finding& finding) const;
  void describe_misaligned(const Fault& fault, Finding& finding) const;
  const char* noun() const;

  Warp& warp_;
  const Instruction& instruction_;
  std::array<Fault, 3> faults_;  // By FindingKind.
};

}  // namespace workbook::sim
