// Catches the host touching managed, pinned or registered memory that unfinished work also touches.
//
// Such memory's pages are closed until the host has waited. At a fault the device judges the byte
// itself. Pages that the work left alone are opened; on a page that it shares with the host, the
// program goes one instruction at a time.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "runtime/server/allocations.hpp"
#include "runtime/server/timeline.hpp"

namespace workbook::runtime {

class PageGuard {
 public:
  PageGuard(Device& device, ProgramLink& link);
  PageGuard(const PageGuard&) = delete;
  PageGuard& operator=(const PageGuard&) = delete;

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

  /// Closes the pages that were opened for the call being served, and says in `reply` where closed
  /// pages may be.
  void finish_call(Reply& reply);

 private:
  struct Guarded {
    ByteRange pages;
    Clock work;
    bool all_closed = false;
    bool is_registered = false;
  };

  /// Only as far as the range lies in `pages`.
  void protect(ByteRange pages, ByteRange range, int protection);
  /// The stand-in is about to copy this range, and must not fault.
  void open_for_call(Address start, std::uint64_t bytes);

  Device& device_;
  ProgramLink& link_;
  std::map<Address, Guarded> guarded_;  ///< By the start of the allocation.
  std::set<Address> opened_for_call_;
  std::uint64_t steps_ = 0;
};

}  // namespace workbook::runtime
