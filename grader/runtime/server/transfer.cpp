#include "runtime/server/transfer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

namespace workbook::runtime {
namespace {

constexpr std::uint64_t kBytesPerNanosecond = 10;
constexpr std::string_view kDirectionNames[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice",
                                                "cudaMemcpyDeviceToHost",
                                                "cudaMemcpyDeviceToDevice"};

/// An end of a transfer that has been checked.
struct Endpoint {
  Rows rows;
  MemoryKind kind = MemoryKind::pageable;
  std::uint64_t reach = 0;  ///< From its first byte to past its last.

  bool in_program() const { return kind == MemoryKind::pageable || kind == MemoryKind::registered; }
  bool is_on_host() const { return in_program() || kind == MemoryKind::pinned; }
  Address row(std::uint64_t y, std::uint64_t z) const {
    return rows.start + z * rows.slice_pitch + y * rows.pitch;
  }
};

bool is_empty(Extent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

std::uint64_t reach_of_rows(Rows rows, Extent extent) {
  std::uint64_t slices = 0, lines = 0, reach = 0;
  const bool overflows = __builtin_mul_overflow(extent.depth - 1, rows.slice_pitch, &slices) ||
                         __builtin_mul_overflow(extent.height - 1, rows.pitch, &lines) ||
                         __builtin_add_overflow(slices, lines, &reach) ||
                         __builtin_add_overflow(reach, extent.width, &reach);
  return overflows ? UINT64_MAX : reach;
}

const char* advice_on_sizes(std::uint64_t covered, std::uint64_t allocated) {
  return covered % std::max<std::uint64_t>(allocated, 1) == 0
             ? "Sizes are in bytes. Does the allocation lack a sizeof?"
             : "";
}

void require_inside(const Allocation& allocation, const Endpoint& end, std::string_view role) {
  const Array& array = allocation.array;
  if (allocation.freed) {
    throw CallFailure{cudaErrorInvalidValue,
                      fmt::format("the {}, {}, has been freed", role, array.name)};
  }
  const std::uint64_t offset = end.rows.start - array.address;
  if (offset <= array.bytes && end.reach <= array.bytes - offset) return;
  throw CallFailure{
      cudaErrorInvalidValue,
      fmt::format(
          "it covers {} bytes{} of the {}, {}, which has {}", end.reach,
          offset == 0 ? "" : fmt::format(" from byte {}", static_cast<std::int64_t>(offset)), role,
          array.name, array.bytes),
      offset == 0 ? advice_on_sizes(end.reach, array.bytes) : ""};
}

/// A GPU makes such a copy, and spoils or reads whatever lies next in the host's memory.
void require_inside_host_array(const Request& call, const Endpoint& end, std::string_view role) {
  for (std::size_t i = 0; i < std::size(call.host_extents); ++i) {
    const auto [bytes, is_frame] = call.host_extents[i];
    if (call.arguments[i] != end.rows.start || bytes == 0 || end.reach <= bytes) continue;
    if (is_frame != 0) {
      throw CallFailure{cudaErrorInvalidValue,
                        fmt::format("it covers {} bytes of the {}, a local variable that is "
                                    "smaller",
                                    end.reach, role),
                        "Is the array too short, or is there an & before a pointer?"};
    }
    throw CallFailure{cudaErrorInvalidValue,
                      fmt::format("it covers {} bytes of the {}, a host array that has {}",
                                  end.reach, role, bytes),
                      advice_on_sizes(end.reach, bytes)};
  }
}

Endpoint checked_endpoint(const Session& session, Rows rows, Extent extent, std::string_view role) {
  if (rows.start == 0)
    throw CallFailure{cudaErrorInvalidValue, fmt::format("the {} is null", role)};
  rows.start = session.memory.host_view(rows.start);
  const Endpoint end{rows, session.memory.kind_at(rows.start), reach_of_rows(rows, extent)};
  if (end.in_program()) {
    if (end.reach > UINT64_MAX / 2) {
      throw CallFailure{cudaErrorInvalidValue, "the size is negative, or has overflowed"};
    }
    require_inside_host_array(session.current, end, role);
    return end;
  }
  const auto allocation = session.device.find(rows.start);
  if (!allocation) throw CallFailure{cudaErrorInvalidValue, fmt::format("the {} is lost", role)};
  require_inside(*allocation, end, role);
  return end;
}

/// Pinned, registered and managed memory may stand on either side.
void require_direction(Session& session, Direction direction, const Endpoint& to,
                       const Endpoint& from) {
  if (direction == Direction::inferred) return;
  const auto number = static_cast<int>(direction);
  const auto contradicts = [](const Endpoint& end, bool said_device) {
    return end.kind == (said_device ? MemoryKind::pageable : MemoryKind::device);
  };
  const bool to_wrong = contradicts(to, (number & 1) != 0);
  const bool from_wrong = contradicts(from, (number & 2) != 0);
  if (!to_wrong && !from_wrong) return;
  const bool to_device = to.kind == MemoryKind::device;
  const bool from_device = from.kind == MemoryKind::device;
  const std::string fact = fmt::format(
      "says {}, but the destination is {} memory and the source is {} memory",
      kDirectionNames[number], to_device ? "device" : "host", from_device ? "device" : "host");
  const std::string advice =
      fmt::format("The destination comes first. For these pointers the direction is {}.",
                  kDirectionNames[(to_device ? 1 : 0) + (from_device ? 2 : 0)]);
  if (!to_device || !from_device) throw CallFailure{cudaErrorInvalidValue, "it " + fact, advice};
  // CUDA leaves this undefined, and a GPU makes the copy.
  session.report({.kind = FindingKind::api_misuse,
                  .where = session.here(),
                  .message = "the copy " + fact,
                  .advice = advice});
}

/// A GPU does not refuse such a copy, but what it leaves is undefined.
void check_overlap(Session& session, const Endpoint& to, const Endpoint& from, Extent extent) {
  const std::uint64_t apart =
      std::max(to.rows.start, from.rows.start) - std::min(to.rows.start, from.rows.start);
  if (apart == 0 || apart >= extent.width) return;
  session.report({.kind = FindingKind::api_misuse,
                  .where = session.here(),
                  .message = "the source and the destination of this copy overlap",
                  .advice = "Copy through a second buffer."});
}

/// Rows with no gaps between them move as one.
Extent merged(Extent extent, const Endpoint& a, const Endpoint& b) {
  std::uint64_t bytes = 0;
  const bool dense = !__builtin_mul_overflow(extent.width, extent.height, &bytes) &&
                     !__builtin_mul_overflow(bytes, extent.depth, &bytes) && bytes == a.reach &&
                     bytes == b.reach;
  return dense ? Extent{bytes} : extent;
}

void copy_row(Session& session, const Endpoint& to, const Endpoint& from, Address target,
              Address source, std::uint64_t bytes, const StreamOrder& order) {
  Device& device = session.device;
  if (to.in_program() && from.in_program()) {
    session.link.add({Action::move, 0, target, bytes, source});
  } else if (to.in_program()) {
    session.link.store(target, bytes, [&](std::uint64_t offset, std::span<std::byte> piece) {
      device.read(piece, source + offset, order);
    });
  } else if (from.in_program()) {
    session.link.fetch(source, bytes, [&device, &order, target](std::uint64_t offset, auto piece) {
      device.write(target + offset, piece, order);
    });
  } else {
    device.copy(target, source, bytes, order);
  }
}

void finish_transfer(Session& session, std::initializer_list<Endpoint> ends,
                     const StreamOrder& order, bool host_waits) {
  session.report(session.device.take_transfer_findings());
  session.timeline.spend(ends.begin()->reach / kBytesPerNanosecond);
  if (host_waits) return session.synchronize(order.clock);
  for (const Endpoint& end : ends) {
    const ProgramAllocation* allocation = session.memory.allocation_at(end.rows.start);
    if (allocation != nullptr && allocation->is_mapped()) {
      session.guard.close(*allocation, end.rows.start, end.reach, order.clock);
    }
  }
}

}  // namespace

void copy_memory(Session& session, Rows to_rows, Rows from_rows, Extent extent, Direction direction,
                 CopyMode mode) {
  if (direction < Direction::host_to_host || direction > Direction::inferred) {
    throw CallFailure{cudaErrorInvalidMemcpyDirection, "the direction is not a cudaMemcpyKind"};
  }
  Stream& stream = session.stream(mode.stream);
  if (is_empty(extent)) return;
  const Endpoint to = checked_endpoint(session, to_rows, extent, "destination");
  const Endpoint from = checked_endpoint(session, from_rows, extent, "source");
  require_direction(session, direction, to, from);
  check_overlap(session, to, from, extent);

  const StreamOrder order = session.timeline.submit(stream, session.call);
  // An asynchronous copy waits too if it ends in pageable memory, or never reaches the device.
  const bool host_waits =
      mode.asynchronous ? to.kind == MemoryKind::pageable || (to.is_on_host() && from.is_on_host())
                        : to.kind != MemoryKind::device || from.kind != MemoryKind::device;
  if (host_waits) session.synchronize(order.clock);
  extent = merged(extent, to, from);
  for (std::uint64_t z = 0; z < extent.depth; ++z) {
    for (std::uint64_t y = 0; y < extent.height; ++y) {
      copy_row(session, to, from, to.row(y, z), from.row(y, z), extent.width, order);
    }
  }
  if (from.in_program()) session.link.flush();
  finish_transfer(session, {to, from}, order, host_waits);
}

void fill_memory(Session& session, Rows to_rows, int value, Extent extent, CopyMode mode) {
  Stream& stream = session.stream(mode.stream);
  if (is_empty(extent)) return;
  const Endpoint to = checked_endpoint(session, to_rows, extent, "destination");
  if (to.kind == MemoryKind::pageable) {
    throw CallFailure{cudaErrorInvalidValue, "the pointer is to host memory",
                      "Use memset for host memory."};
  }
  const StreamOrder order = session.timeline.submit(stream, session.call);
  const auto byte = static_cast<std::byte>(value);
  extent = merged(extent, to, to);
  for (std::uint64_t z = 0; z < extent.depth; ++z) {
    for (std::uint64_t y = 0; y < extent.height; ++y) {
      if (to.in_program()) {
        session.link.store(to.row(y, z), extent.width, [byte](std::uint64_t, auto piece) {
          std::fill(piece.begin(), piece.end(), byte);
        });
      } else {
        session.device.fill(to.row(y, z), byte, extent.width, order);
      }
    }
  }
  finish_transfer(session, {to}, order, !mode.asynchronous && to.kind != MemoryKind::device);
}

}  // namespace workbook::runtime
