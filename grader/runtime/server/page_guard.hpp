// Catches the host touching managed or pinned memory that work it has not waited for also touches.
//
// Such memory's pages are closed until the host has waited. At a fault the device judges the byte
// itself. Pages that the work left alone are opened; on a page that it shares with the host, the
// program goes one instruction at a time.
#pragma once

#include <map>
#include <vector>

#include "runtime/server/allocations.hpp"
#include "runtime/server/timeline.hpp"

namespace workbook::runtime {

class PageGuard {
 public:
  PageGuard(Device& device, ProgramLink& link) : device_(device), link_(link) {}

  /// Closes the pages of a range in `allocation` that the work at `clock` touches.
  void close(const ProgramAllocation& allocation, Address start, std::uint64_t bytes,
             const Clock& clock);
  /// Opens the allocations whose work the host has now waited for.
  void open_finished(const Clock& host);

  /// The races of a host access to a range in `allocation`.
  std::vector<Finding> races_of(const ProgramAllocation& allocation, Address start,
                                std::uint64_t bytes, HostAccess access, const StreamOrder& host);
  /// Lets an access that faulted at `address`, and does not race, go on.
  AfterFault admit(const ProgramAllocation& allocation, Address address, HostAccess made,
                   const StreamOrder& host);
  /// Whether the access after the one admitted now will still be seen.
  bool can_step() const;
  /// Opens the pages of a range in `allocation`, until work touches them again.
  void open(const ProgramAllocation& allocation, Address start, std::uint64_t bytes);

  /// Says in `reply` where closed pages may be.
  void describe(Reply& reply) const;

 private:
  struct Guarded {
    Address end = 0;
    Clock work;
    bool all_closed = false;
  };

  void protect(Address start, Address end, int protection);

  Device& device_;
  ProgramLink& link_;
  std::map<Address, Guarded> guarded_;  ///< By the start of the allocation.
  std::uint64_t steps_ = 0;
};

}  // namespace workbook::runtime
