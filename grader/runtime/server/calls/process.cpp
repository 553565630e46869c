// What the stand-in says of the process itself: its entry, its faults and its end.
#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <utility>

#include "runtime/server/crash.hpp"
#include "runtime/server/handler.hpp"
#include "storage/error.hpp"
#include "text/unicode.hpp"
#include "toolchain/cuda_libraries.hpp"

namespace workbook::runtime::calls {
namespace {

/// Host arrays lie far apart here, where neither Linux nor a device puts anything.
constexpr Address kFirstHostArray = 0x1000'0000'0000;
constexpr Size kHostArrayAlignment = 16;

Address place_pinned_array(Session& session, const HostArray& array) {
  const auto start = session.memory.allocate(MemoryKind::pinned, array.bytes.size(), array.name, 0);
  if (!start) throw Error(fmt::format("the pinned array {} is too large", array.name));
  const std::span<std::byte> bytes = session.memory.starting_at(*start).storage;
  std::copy(array.bytes.begin(), array.bytes.end(), bytes.begin());
  session.host_arrays.push_back({array.name, *start, bytes, true});
  return *start;
}

/// The caller reads its pinned arrays as soon as the entry returns.
void report_unfinished_results(Session& session) {
  for (const PlacedArray& array : session.host_arrays) {
    if (!array.pinned) continue;
    for (const Finding& race : session.guard.races_of(
             session.memory.starting_at(array.start), array.start, array.bytes.size(),
             HostAccess::load, session.timeline.host_order(session.call))) {
      session.report(
          {.kind = FindingKind::race,
           .where = race.other,
           .message =
               fmt::format("the function returns while this may still be writing {}", array.name),
           .advice =
               "Its caller reads the results at once. Wait for every stream before you return."});
    }
  }
}

Address place_host_array(Session& session, const HostArray& array) {
  if (array.pinned && !array.bytes.empty()) return place_pinned_array(session, array);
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

void explain_false_wait(const Session& session, Finding& race) {
  if (!session.queued_host_functions.empty()) {
    race.advice += " Queuing a host function does not wait: it only runs later, in its stream.";
  } else if (!session.unready_queries.empty()) {
    race.advice += " A query does not wait: it returns cudaErrorNotReady while work is unfinished.";
  }
}

/// The allocation whose closed page may have caused a fault at `address`.
const ProgramAllocation* guarded_allocation(Session& session, Address address) {
  const ProgramAllocation* allocation = session.memory.allocation_at(address);
  if (allocation == nullptr) allocation = session.memory.allocation_at(page_start(address));
  if (allocation == nullptr || address < allocation->own_pages.start ||
      address >= allocation->own_pages.end)
    return nullptr;
  if (allocation->kind != MemoryKind::registered) return allocation;
  // The program may have unmapped registered memory, and then no retry helps.
  constexpr int kMostRetries = 64;
  Session::RepeatedFault& repeated = session.repeated_fault;
  if (address != repeated.address) repeated = {address};
  return repeated.count < kMostRetries ? allocation : nullptr;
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
    for (Finding& race : races) explain_false_wait(session, race);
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

const Handler fault{
    [](Session& session, int signal, bool by_access, Address address, HostAccess access,
       bool can_go_on, Address being_freed, bool stack_overflow, Size largest_frame) {
      if (signal == kTimeIsUpSignal) {
        session.final_call = session.call;
        throw RunEnded{};
      }
      if (const ProgramAllocation* allocation =
              can_go_on ? guarded_allocation(session, address) : nullptr) {
        check_fault(session, *allocation, address, access);
        if (session.after_fault == AfterFault::retry) ++session.repeated_fault.count;
        return;
      }
      std::optional<Finding> finding = bad_host_free(session, being_freed);
      if (!finding && stack_overflow) finding = overflowed_stack(session, largest_frame);
      if (!finding && by_access) finding = bad_host_access(session, address, access);
      add_finding(session.outcome.findings,
                  finding.value_or(ended_by_signal(signal, session.here())));
      session.ended_with_finding = true;
    },
    kEvenAfterKernelDied};

const Handler system_call_buffer{
    [](Session& session, Address start, Size bytes, HostAccess access) {
      const ProgramAllocation* allocation = session.memory.allocation_at(start);
      if (allocation == nullptr || bytes == 0) return;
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

const Handler end_entry{
    [](Session& session) {
      if (!session.entry_began || session.entry_returned) return proceed(session);
      report_unfinished_results(session);
      session.wait_for(session.timeline.all_work());
      const HostRequest& request = session.request;
      session.call_again = request.between_calls && !std::exchange(session.entry_repeated, true);
      session.entry_returned = !session.call_again;
      for (std::size_t i = 0; i < session.host_arrays.size(); ++i) {
        const std::span<std::byte> bytes = session.host_arrays[i].bytes;
        if (session.call_again) {
          std::copy_n(request.host_arrays[i].bytes.begin(), bytes.size(), bytes.begin());
        } else {
          session.outcome.host_arrays.emplace_back(bytes.begin(), bytes.end());
        }
      }
      if (session.call_again) request.between_calls();
    },
    kEvenAfterKernelDied};

const Handler missing_call{
    [](Session& session, Address name) {
      constexpr std::size_t kLongestName = 200;
      const std::string function =
          terminal_safe_line(session.link.fetch_text(name).substr(0, kLongestName));
      session.end_run(
          {.kind = FindingKind::unsupported,
           .where = session.here(),
           .message = lack_of(function, library_with_function(function)),
           .advice = "The program was stopped at this call. All before it was checked."});
    },
    kEvenAfterKernelDied};

const Handler extension{[](Session& session) {
                          session.serve_extension ? session.serve_extension() : proceed(session);
                        },
                        kEvenAfterKernelDied};

const Handler exit_in_entry{[](Session& session) { session.final_call = session.call; },
                            kEvenAfterKernelDied};

}  // namespace workbook::runtime::calls
