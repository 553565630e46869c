// Allocating and freeing memory of every kind, and asking what a pointer is.
#include "runtime/server/calls/allocations.hpp"

#include <fmt/core.h>

#include "runtime/server/card.hpp"
#include "runtime/server/handler.hpp"

namespace workbook::runtime::calls {
namespace {

/// No card has this much, so the size is a mistake and not the simulator's limit.
constexpr Size kAbsurdBytes = Size{1} << 40;

}  // namespace

/// Only a note, since a program may go on without the memory. A negative size is a bad argument.
CallFailure out_of_memory(Session& session, Size bytes) {
  // SIZE_MAX asks for too much on purpose.
  if (const Size negated = 0 - bytes; negated > 1 && negated < kAbsurdBytes) {
    return {cudaErrorMemoryAllocation, fmt::format("the size is -{} bytes", negated),
            "The size is negative, or has overflowed an int on its way. Compute it as a size_t."};
  }
  session.failed_allocation = session.call;
  const bool absurd = bytes >= kAbsurdBytes;
  return {cudaErrorMemoryAllocation,
          absurd ? fmt::format("no device has {} bytes", bytes)
                 : fmt::format("there is no room for {} more bytes in the simulator's {} MiB",
                               bytes, session.request.device_memory_bytes >> 20),
          absurd || session.request.entry_arguments ? "" : "--memory raises the limit.",
          FindingKind::api_misuse, Severity::note};
}

namespace {

Size saturated_product(Size a, Size b) {
  Size product = 0;
  return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

Size pitch_for(Size width) {
  return width >= kAbsurdBytes ? width
                               : (width + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
}

Address allocate_rows(Session& session, Address result, Size width, Size rows) {
  const Address start = allocate_or_fail(session, MemoryKind::device, result,
                                         saturated_product(pitch_for(width), rows));
  if (start != 0 && rows > 1) {
    ProgramAllocation& allocation = session.memory.starting_at(start);
    allocation.pitch = pitch_for(width);
    allocation.row_bytes = width;
    session.pitch_check.add(allocation);
  }
  return start;
}

CallFailure not_freeable(const Session& session, Address pointer) {
  const auto found = session.device.find(pointer);
  if (!found) {
    return {cudaErrorInvalidValue, "the pointer did not come from CUDA",
            "Memory from malloc or new goes back with free or delete."};
  }
  const Array& array = found->array;
  if (found->freed) {
    return {cudaErrorInvalidValue, fmt::format("{} has been freed already", array.name)};
  }
  if (found->variable) {
    return {cudaErrorInvalidValue, fmt::format("{} is a variable, not an allocation", array.name)};
  }
  if (pointer != array.address) {
    return {cudaErrorInvalidValue,
            fmt::format("the pointer is {} bytes from the start of {}",
                        static_cast<std::int64_t>(pointer - array.address), array.name),
            "Free the very pointer that the allocation gave."};
  }
  return {cudaErrorInvalidValue, fmt::format("{} belongs to the caller", array.name),
          "Free only what your own code allocated."};
}

void free_from_host(Session& session, Address pointer, bool as_pinned) {
  if (pointer == 0) return;
  require_freeable(session, pointer, as_pinned);
  const ProgramAllocation& allocation = *session.memory.allocation_at(pointer);
  if (allocation.pooled) {
    report_unfinished_use(
        session, allocation, session.timeline.host_order(session.call),
        fmt::format("cudaFree frees {} while work may still use it", allocation.name),
        "cudaFree does not wait for memory from cudaMallocAsync. Use cudaFreeAsync in the stream "
        "of that work, or wait for the stream first.");
  } else {
    session.synchronize(session.timeline.all_work());
  }
  session.check_for_overrun(allocation);
  release_allocation(session, pointer);
}

const ProgramAllocation& page_locked_allocation(const Session& session, Address pointer) {
  const ProgramAllocation* allocation = session.memory.allocation_at(pointer);
  if (allocation == nullptr || allocation->kind == MemoryKind::device) {
    throw CallFailure{cudaErrorInvalidValue, "the pointer is not to pinned host memory",
                      "It must come from cudaHostAlloc or cudaMallocHost, or be registered."};
  }
  return *allocation;
}

}  // namespace

Address allocate_or_fail(Session& session, MemoryKind kind, Address result, Size bytes,
                         std::uint32_t flags) {
  if (result == 0) {
    throw CallFailure{cudaErrorInvalidValue, "the place for the new pointer is null",
                      "Pass the address of the pointer, as in cudaMalloc(&p, bytes)."};
  }
  std::optional<Address> start = 0;
  if (bytes >= kAbsurdBytes) start.reset();
  if (start && bytes > 0)
    start = session.memory.allocate(kind, bytes, session.allocation_name(), session.call, flags);
  session.write<Address>(result, start.value_or(0));
  if (!start) throw out_of_memory(session, bytes);
  if (kind != MemoryKind::device && bytes > 0) {
    session.causes.unwritten[session.allocation_name()] =
        fmt::format("New {} memory holds leftovers, not zeros. Write it or cudaMemset it first.",
                    kind == MemoryKind::managed ? "managed" : "pinned");
  }
  return *start;
}

void report_unfinished_use(Session& session, const ProgramAllocation& allocation,
                           const StreamOrder& order, const std::string& message,
                           const std::string& advice) {
  session.device.host_access(allocation.start, allocation.bytes, AccessType::store, order);
  for (Finding& race : session.device.take_transfer_findings()) {
    // The host may free what a stream has only been asked to allocate.
    if (order.stream == 0 && race.where == SourceLine{kHostCallFile, allocation.call}) continue;
    race.message = message;
    race.advice = advice;
    session.report(std::move(race));
  }
}

void require_freeable(const Session& session, Address pointer, bool as_pinned) {
  session.graph_memory.require_live(pointer);
  const ProgramAllocation* allocation = session.memory.allocation_at(pointer);
  if (allocation == nullptr || allocation->start != pointer || allocation->call == 0 ||
      allocation->kind == MemoryKind::registered) {
    throw not_freeable(session, pointer);
  }
  if ((allocation->kind == MemoryKind::pinned) != as_pinned) {
    throw CallFailure{
        cudaErrorInvalidValue,
        fmt::format("{} is {}pinned host memory", allocation->name, as_pinned ? "not " : ""),
        as_pinned ? "Free it with cudaFree." : "Free it with cudaFreeHost."};
  }
}

void release_allocation(Session& session, Address start) {
  if (GraphAllocation* allocation = session.graph_memory.at(start)) {
    session.graph_memory.free(*allocation, session.call);
    if (session.node_lane == nullptr) session.graph_memory.collect();
    return;
  }
  session.pools.freed(start, session.memory.starting_at(start).bytes);
  session.pitch_check.remove(start);
  session.memory.release(start);
}

const Handler cudaMalloc = [](Session& session, Address result, Size bytes) {
  allocate_or_fail(session, MemoryKind::device, result, bytes);
};

const Handler cudaMallocPitch = [](Session& session, Address result, Address pitch, Size width,
                                   Size height) {
  session.write(pitch, pitch_for(width));
  allocate_rows(session, result, width, height);
};

const Handler cudaMalloc3D = [](Session& session, Address result, Size width, Size height,
                                Size depth) {
  const Size pitch = pitch_for(width);
  const Address start = allocate_rows(session, result, width, saturated_product(height, depth));
  session.write(result, std::array{start, pitch, width, height});
};

const Handler cudaMallocManaged = [](Session& session, Address result, Size bytes,
                                     std::uint32_t flags) {
  if (flags != 1 && flags != 2) {
    throw CallFailure{cudaErrorInvalidValue,
                      "the flags are neither cudaMemAttachGlobal nor cudaMemAttachHost"};
  }
  allocate_or_fail(session, MemoryKind::managed, result, bytes);
};

const Handler cudaMallocHost = [](Session& session, Address result, Size bytes) {
  allocate_or_fail(session, MemoryKind::pinned, result, bytes);
};

const Handler cudaHostAlloc = [](Session& session, Address result, Size bytes,
                                 std::uint32_t flags) {
  require_known_flags(flags, 0x7);
  allocate_or_fail(session, MemoryKind::pinned, result, bytes, flags);
};

const Handler cudaFree = [](Session& session, Address pointer) {
  free_from_host(session, pointer, false);
};

const Handler cudaFreeHost = [](Session& session, Address pointer) {
  free_from_host(session, pointer, true);
};

const Handler cudaHostRegister = [](Session& session, Address start, Size bytes,
                                    std::uint32_t flags) {
  require_known_flags(flags, 0xf);
  const MemoryKind kind = session.memory.kind_at(start);
  if (start == 0 || bytes == 0 || bytes >= kAbsurdBytes || start > UINT64_MAX - bytes ||
      (kind != MemoryKind::pageable && kind != MemoryKind::registered)) {
    throw CallFailure{cudaErrorInvalidValue, "the range is not ordinary host memory"};
  }
  if (!session.memory.register_range(start, bytes, session.allocation_name(), session.call, flags,
                                     session.current.host_extents[0])) {
    throw CallFailure{cudaErrorHostMemoryAlreadyRegistered, "the range is registered already"};
  }
};

const Handler cudaHostUnregister = [](Session& session, Address start) {
  const ProgramAllocation* allocation = session.memory.allocation_at(start);
  if (allocation == nullptr || allocation->kind != MemoryKind::registered ||
      allocation->start != start) {
    throw CallFailure{
        allocation == nullptr ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue,
        "the pointer is not one that cudaHostRegister was given"};
  }
  session.synchronize(session.timeline.all_work());
  session.memory.release(start);
};

const Handler cudaHostGetDevicePointer = [](Session& session, Address result, Address pointer,
                                            std::uint32_t flags) {
  require_known_flags(flags, 0);
  const bool registered = page_locked_allocation(session, pointer).kind == MemoryKind::registered;
  session.write(result, registered ? session.memory.device_view(pointer) : pointer);
};

const Handler cudaHostGetFlags = [](Session& session, Address result, Address pointer) {
  constexpr std::uint32_t kMapped = 2;
  session.write(result, page_locked_allocation(session, pointer).flags | kMapped);
};

const Handler cudaPointerGetAttributes = [](Session& session, Address result, Address pointer) {
  enum Type : std::int32_t { kUnregistered, kHost, kDevice, kManaged };
  struct {
    Type type = kUnregistered;
    std::int32_t device = -2;
    Address device_pointer = 0, host_pointer = 0;
  } attributes;
  pointer = session.memory.host_view(pointer);
  attributes.host_pointer = pointer;
  const MemoryKind kind = session.memory.kind_at(pointer);
  if (kind == MemoryKind::managed) attributes = {kManaged, 0, pointer, pointer};
  if (kind == MemoryKind::pinned) attributes = {kHost, 0, pointer, pointer};
  if (kind == MemoryKind::registered) {
    attributes = {kHost, 0, session.memory.device_view(pointer), pointer};
  }
  if (const auto found = session.device.find(pointer);
      kind == MemoryKind::device && found && !found->freed &&
      pointer - found->array.address < found->array.bytes) {
    attributes = {kDevice, 0, pointer, 0};
  }
  session.write(result, attributes);
};

const Handler cudaMemGetInfo = [](Session& session, Address free, Address total) {
  const Size all = session.request.device_memory_bytes;
  Size used = 0;
  for (const auto& [start, allocation] : session.memory.all()) {
    if (allocation.kind != MemoryKind::registered) used += allocation.bytes;
  }
  if (free != 0) session.write(free, all - std::min(used, all));
  if (total != 0) session.write(total, all);
};

}  // namespace workbook::runtime::calls
