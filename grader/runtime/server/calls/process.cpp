// What the stand-in says of the process itself: its entry, its faults and its end.
#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>

#include "runtime/server/crash.hpp"
#include "runtime/server/handler.hpp"
#include "storage/error.hpp"

namespace workbook::runtime::calls {
namespace {

/// Host arrays lie far apart here, where neither Linux nor a device puts anything.
constexpr Address kFirstHostArray = 0x1000'0000'0000;
constexpr Size kHostArrayAlignment = 16;

Address place_host_array(Session& session, const HostArray& array) {
  const Size padded = (std::max<Size>(array.bytes.size(), 1) + kHostArrayAlignment - 1) /
                      kHostArrayAlignment * kHostArrayAlignment;
  const auto pages = session.file.take(padded);
  if (!pages) throw Error(fmt::format("the host array {} is too large", array.name));
  const Address first_page = kFirstHostArray + session.host_arrays.size() * kHostArraySpacing;
  const Size lead = pages->bytes.size() - padded;
  const auto bytes = pages->bytes.subspan(lead, array.bytes.size());
  std::copy(array.bytes.begin(), array.bytes.end(), bytes.begin());
  session.link.add({Action::map, 0, first_page, pages->bytes.size(), pages->offset});
  session.host_arrays.push_back({array.name, first_page + lead, bytes});
  return first_page + lead;
}

/// A fault on a page of `allocation`, whose last page may reach past its end.
void check_fault(Session& session, const ProgramAllocation& allocation, Address address,
                 HostAccess access) {
  const StreamOrder host = session.timeline.host_order(session.call);
  std::vector<Finding> races;
  if (allocation.holds(address, 1))
    races = session.guard.races_of(allocation, address, 1, access, host);
  Session::PendingLoad pending = std::exchange(session.pending_load, {});
  if (access == HostAccess::atomic && address == pending.address) pending.races.clear();
  if (kCanStep && pending.races.empty() && !races.empty() && access == HostAccess::load &&
      session.guard.races_of(allocation, address, 1, HostAccess::atomic, host).empty()) {
    if (session.guard.can_step()) session.pending_load = {address, races};
    races.clear();
  }
  session.report(std::move(pending.races));
  session.after_fault = AfterFault::retry;
  if (races.empty()) {
    session.after_fault = session.guard.admit(allocation, address, access, host);
  } else {
    session.report(std::move(races));
    session.guard.open(allocation, allocation.start, allocation.bytes);
  }
}

}  // namespace

const Handler proceed{
    [](Session& session) {
      session.end_run({.kind = FindingKind::crash,
                       .message = "the program sent the grader a message that makes no sense",
                       .advice = "Does it write to a file descriptor that it did not open?"});
    },
    kEvenAfterKernelDied};

const Handler fault{[](Session& session, int signal, bool by_access, Address address,
                       HostAccess access, bool can_go_on) {
                      if (signal == kTimeIsUpSignal) {
                        session.final_call = session.call;
                        throw RunEnded{};
                      }
                      const ProgramAllocation* allocation = session.memory.allocation_at(address);
                      if (allocation == nullptr)
                        allocation = session.memory.allocation_at(page_start(address));
                      if (can_go_on && allocation != nullptr && allocation->is_mapped()) {
                        return check_fault(session, *allocation, address, access);
                      }
                      add_finding(session.outcome.findings,
                                  by_access ? bad_host_access(session, address, access)
                                            : ended_by_signal(signal, session.here()));
                      session.ended_with_finding = true;
                    },
                    kEvenAfterKernelDied};

const Handler system_call_buffer{
    [](Session& session, Address start, Size bytes, HostAccess access) {
      const ProgramAllocation* allocation = session.memory.allocation_at(start);
      if (allocation == nullptr || !allocation->is_mapped() || bytes == 0) return;
      session.report(session.guard.races_of(*allocation, start, bytes, access,
                                            session.timeline.host_order(session.call)));
      session.guard.open(*allocation, start, bytes);
    },
    kEvenAfterKernelDied};

const Handler begin_entry{
    [](Session& session, Address room) {
      if (!session.request.entry_arguments || session.entry_began) return proceed(session);
      session.entry_began = true;
      std::vector<Bytes> arguments = *session.request.entry_arguments;
      for (const HostArray& array : session.request.host_arrays) {
        const Address start = place_host_array(session, array);
        const auto bytes = std::as_bytes(std::span(&start, 1));
        arguments.at(array.argument).assign(bytes.begin(), bytes.end());
      }
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (i >= EntryArguments::kCount || arguments[i].size() > EntryArguments::kBytes) {
          throw Error(fmt::format("a host entry takes at most {} arguments of {} bytes each",
                                  EntryArguments::kCount, EntryArguments::kBytes));
        }
        const Address value = room + offsetof(EntryArguments, values) + i * EntryArguments::kBytes;
        session.link.store_from(value, arguments[i]);
        session.write(room + i * sizeof(Address), value);
      }
    },
    kEvenAfterKernelDied};

const Handler end_entry{[](Session& session) {
                          if (!session.entry_began || session.entry_returned)
                            return proceed(session);
                          session.entry_returned = true;
                          for (const PlacedArray& array : session.host_arrays) {
                            session.outcome.host_arrays.emplace_back(array.bytes.begin(),
                                                                     array.bytes.end());
                          }
                          session.wait_for(session.timeline.all_work());
                        },
                        kEvenAfterKernelDied};

const Handler exit_in_entry{[](Session& session) { session.final_call = session.call; },
                            kEvenAfterKernelDied};

}  // namespace workbook::runtime::calls
