#include "runtime/server/crash.hpp"

#include <fmt/core.h>

#include <csignal>

#include "storage/error.hpp"

namespace workbook::runtime {
namespace {

constexpr Address kNearNull = 64 << 10;

Finding past_host_memory(const char* verb, const std::string& name, Address start,
                         std::uint64_t bytes, Address address) {
  return {.kind = FindingKind::out_of_bounds,
          .message = fmt::format("host code {} byte {} of {}, which has {} bytes", verb,
                                 static_cast<std::int64_t>(address - start), name, bytes)};
}

Finding in_allocation(const Session& session, const char* verb, const Allocation& allocation,
                      Address address) {
  const Array& array = allocation.array;
  if (allocation.freed) {
    return {.kind = FindingKind::invalid_pointer,
            .message = fmt::format("host code {} {}, which has been freed", verb, array.name)};
  }
  if (session.memory.kind_at(array.address) != MemoryKind::device) {
    return past_host_memory(verb, array.name, array.address, array.bytes, address);
  }
  return {.kind = FindingKind::invalid_pointer,
          .message = fmt::format("host code {} {}, which is device memory", verb, array.name),
          .advice = "Only kernels can follow a device pointer. Move the data with cudaMemcpy."};
}

Finding describe_access(const Session& session, const char* verb, Address address) {
  if (const auto allocation = session.device.find(address)) {
    return in_allocation(session, verb, *allocation, address);
  }
  for (const PlacedArray& array : session.host_arrays) {
    if (address - array.start + kHostArraySpacing / 2 < kHostArraySpacing) {
      return past_host_memory(verb, array.name, array.start, array.bytes.size(), address);
    }
  }
  if (address < kNearNull) {
    return {
        .kind = FindingKind::crash,
        .message = fmt::format("segmentation fault: host code {} through a null pointer", verb)};
  }
  // The address differs from run to run, so it is left out.
  return {
      .kind = FindingKind::crash,
      .message = fmt::format("segmentation fault: host code {} memory that is not its own", verb),
      .advice =
          "Look for an index or a size past the end of a host array, a pointer that was never "
          "set, or memory that has been freed."};
}

const char* signal_text(int signal) {
  switch (signal) {
    case SIGSEGV:
      return "segmentation fault in host code";
    case SIGBUS:
      return "bus error in host code";
    case SIGFPE:
      return "host code divides an integer by zero, or overflows a division";
    case SIGABRT:
      return "host code aborts: an assert failed, an exception was not caught, or it called abort";
    case SIGILL:
    case SIGTRAP:
      return "host code reaches a trap, such as the end of a function that must return a value";
    case SIGSYS:
      return "host code makes a system call that the sandbox forbids";
    case SIGKILL:
      return "the program was killed";
    case SIGXFSZ:
      return "the program wrote a file that is too large";
    default:
      return nullptr;
  }
}

}  // namespace

Finding bad_host_access(const Session& session, Address address, HostAccess access) {
  Finding finding =
      describe_access(session, access == HostAccess::load ? "reads" : "writes", address);
  finding.where = session.here();
  if (address < kNearNull && session.failed_allocation != 0) {
    finding.other = {kHostCallFile, session.failed_allocation};
    finding.advice = kAdviceAfterFailedAllocation;
  }
  return finding;
}

std::optional<Finding> bad_host_free(const Session& session, Address pointer) {
  const auto found = session.device.find(pointer);
  if (!found) return std::nullopt;
  const bool pinned = session.memory.kind_at(pointer) == MemoryKind::pinned;
  return Finding{.kind = FindingKind::invalid_pointer,
                 .where = session.here(),
                 .message = fmt::format("free or delete is given {}, which {}", found->array.name,
                                        found->freed ? "has been freed already" : "came from CUDA"),
                 .advice = found->freed ? ""
                           : pinned     ? "Free pinned memory with cudaFreeHost."
                                        : "Free it with cudaFree."};
}

Finding overflowed_stack(const Session& session, std::uint64_t largest_frame_bytes) {
  Finding finding{.kind = FindingKind::crash,
                  .where = session.here(),
                  .message = "stack overflow in host code: the calls nest too deeply",
                  .advice = "Does the recursion ever end?"};
  if (largest_frame_bytes >= kHugeFrameBytes) {
    finding.message =
        fmt::format("stack overflow in host code: the local variables of this function take {} MiB",
                    largest_frame_bytes >> 20);
    finding.advice =
        "The stack usually has 8 MiB. Put large arrays in a std::vector, or get them from malloc "
        "or new.";
  }
  return finding;
}

void require_undisturbed(const Session& session, const ProcessResult& ending,
                         const std::optional<TemporaryFolder>& scratch) {
  if (session.request.inherit_streams) return;
  // A program that ends itself says so first, which is a finding.
  if (ending.killed && !session.ended_with_finding) {
    throw Error(killed_text("the program", ending.signal));
  }
  if (scratch && is_disk_full(scratch->path())) {
    throw Error("there is no disk space left in " + scratch->path().parent_path().string());
  }
}

Finding ended_by_signal(int signal, const SourceLine& where) {
  const char* words = signal_text(signal);
  return {.kind = FindingKind::crash,
          .where = where,
          .message =
              words != nullptr ? words : fmt::format("the program was ended by signal {}", signal)};
}

}  // namespace workbook::runtime
