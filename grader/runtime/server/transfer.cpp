#include "runtime/server/transfer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/server/transfer_checks.hpp"

namespace workbook::runtime {
namespace {

constexpr double kBytesPerSecond = 10e9;  ///< Where there is no card.

bool is_empty(Extent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

/// Rows with no gaps between them move as one.
Extent merged(Extent extent, const Endpoint& a, const Endpoint& b) {
  std::uint64_t bytes = 0;
  const bool dense = !__builtin_mul_overflow(extent.width, extent.height, &bytes) &&
                     !__builtin_mul_overflow(bytes, extent.depth, &bytes) && bytes == a.reach &&
                     bytes == b.reach;
  return dense ? Extent{bytes} : extent;
}

/// What the host never wrote stays unwritten on the device.
void carry_unwritten(Session& session, DevicePointer to, Address from,
                     std::span<const std::byte> bytes) {
  const std::vector<ByteRange> ranges = poisoned_ranges(bytes, from);
  if (ranges.empty()) return;
  for (const ByteRange& range : ranges)
    session.device.set_written(to + (range.start - from), range.end - range.start, false);
  const std::vector<SourceLine> lines = session.sites.lines(session.call);
  session.causes.unwritten[session.device.find(to).value().array.name] = fmt::format(
      "The copy{} brings bytes that the host never wrote. Memory from malloc or new holds "
      "leftovers, not zeros: fill it first.",
      lines.empty() ? "" : fmt::format(" on line {}", lines.front().line));
}

/// The device never sees a transfer's accesses to registered memory, so they go on its mirror.
void record_on_mirror(Session& session, const Endpoint& end, Address row, std::uint64_t bytes,
                      AccessType type, const StreamOrder& order) {
  if (end.kind != MemoryKind::registered) return;
  const ProgramAllocation* allocation = session.memory.allocation_at(row);
  if (allocation != nullptr && allocation->mirror != 0 && allocation->holds(row, bytes)) {
    session.device.record_access(allocation->on_device(row), bytes, type, order);
  }
}

void copy_row(Session& session, const Endpoint& to, const Endpoint& from, Address target,
              Address source, std::uint64_t bytes, const StreamOrder& order) {
  Device& device = session.device;
  record_on_mirror(session, from, source, bytes, AccessType::load, order);
  record_on_mirror(session, to, target, bytes, AccessType::store, order);
  if (to.in_program() && from.in_program()) {
    session.link.move(target, source, bytes);
  } else if (to.in_program()) {
    session.link.store(target, bytes, [&](std::uint64_t offset, std::span<std::byte> piece) {
      device.read(piece, source + offset, order);
    });
  } else if (from.in_program()) {
    session.link.fetch(source, bytes,
                       [&session, &to, &order, target, source](std::uint64_t offset, auto piece) {
                         session.device.write(target + offset, piece, order);
                         if (to.kind == MemoryKind::device)
                           carry_unwritten(session, target + offset, source + offset, piece);
                       });
  } else {
    device.copy(target, source, bytes, order);
  }
}

/// An upload from pageable memory waits for the work before it, but returns once the driver has
/// its own copy of the data.
void wait_until_staged(Session& session, const StreamOrder& upload) {
  Clock before = upload.clock;
  --before[upload.stream];
  session.synchronize(before);
  session.causes.races[session.call].advice =
      "An upload from pageable memory may return before the data has landed, and a non-blocking "
      "stream does not wait for it. Copy with cudaMemcpyAsync in that stream, or call "
      "cudaDeviceSynchronize() after the copy.";
}

/// A fill has the same two ends.
void spend_on_transfer(Session& session, const Endpoint& to, const Endpoint& from, Extent extent,
                       const StreamOrder& order) {
  const auto bytes = static_cast<double>(extent.width * extent.height * extent.depth);
  if (!session.request.card)
    return session.timeline.spend(order, std::nullopt, bytes / kBytesPerSecond);
  const Card& card = *session.request.card;
  Engine engine = Engine::multiprocessors;
  double rate = &to == &from ? card.dram_copy_bytes : card.dram_copy_bytes / 2;
  if (to.is_on_host() || from.is_on_host()) {
    engine = to.is_on_host() ? Engine::download : Engine::upload;
    const bool pageable = to.kind == MemoryKind::pageable || from.kind == MemoryKind::pageable;
    rate = pageable ? card.pageable_bytes : card.pinned_bytes;
  }
  session.timeline.spend(order, engine, card.launch_seconds + bytes / rate);
}

void finish_transfer(Session& session, std::initializer_list<Endpoint> ends,
                     const StreamOrder& order, bool host_waits) {
  session.report(session.device.take_transfer_findings());
  if (host_waits) return session.synchronize(order.clock);
  for (const Endpoint& end : ends) {
    const ProgramAllocation* allocation = session.memory.allocation_at(end.rows.start);
    if (allocation != nullptr) {
      session.guard.close(*allocation, end.rows.start, end.reach, order.clock);
    }
  }
}

/// A graph runs long after its transfers were checked.
void require_still_there(const Session& session, const Endpoint& end, Extent extent,
                         std::string_view role) {
  session.graph_memory.require_live(end.rows.start);
  if (session.node_lane == nullptr) return;
  if (checked_endpoint(session, end.rows, extent, role).in_program() != end.in_program())
    throw CallFailure{cudaErrorInvalidValue, fmt::format("the {} has been freed", role)};
}

void enqueue_transfer(Session& session, Stream& stream, CopyMode mode, Operation operation) {
  if (!mode.asynchronous)
    session.captures.require_outside(stream, "Use the Async form of the call.");
  session.enqueue(stream, std::move(operation));
}

void run_copy(Session& session, const Endpoint& to, const Endpoint& from, Extent extent,
              CopyMode mode, Stream& stream) {
  require_still_there(session, to, extent, "destination");
  require_still_there(session, from, extent, "source");
  const StreamOrder order = session.timeline.submit(stream, session.call);
  if (session.request.measures_streams && to.is_on_host() != from.is_on_host()) {
    const bool pinned = to.kind != MemoryKind::pageable && from.kind != MemoryKind::pageable;
    session.stream_log.add_copy(stream, order, extent.width * extent.height * extent.depth,
                                from.is_on_host(), pinned);
  }
  const bool only_staged =
      !mode.asynchronous && from.kind == MemoryKind::pageable && to.kind == MemoryKind::device;
  // An asynchronous copy waits too if it ends in pageable memory, or never reaches the device.
  const bool host_waits =
      mode.asynchronous
          ? !stream.is_lane &&
                (to.kind == MemoryKind::pageable || (to.is_on_host() && from.is_on_host()))
          : !only_staged && (to.kind != MemoryKind::device || from.kind != MemoryKind::device);
  if (host_waits) session.synchronize(order.clock);
  if (only_staged) wait_until_staged(session, order);
  if (const ProgramAllocation* source = session.memory.allocation_at(from.rows.start))
    session.memory.poisoned().refresh(source->start);
  extent = merged(extent, to, from);
  for (std::uint64_t z = 0; z < extent.depth; ++z) {
    for (std::uint64_t y = 0; y < extent.height; ++y) {
      copy_row(session, to, from, to.row(y, z), from.row(y, z), extent.width, order);
    }
  }
  if (from.in_program()) session.link.flush();
  spend_on_transfer(session, to, from, extent, order);
  finish_transfer(session, {to, from}, order, host_waits);
}

void fill_row(Session& session, const Endpoint& to, Address row, std::uint64_t bytes,
              const FillNode& fill, const StreamOrder& order) {
  const auto pattern = [&](std::uint64_t offset, std::span<std::byte> piece) {
    for (std::byte& byte : piece)
      byte = static_cast<std::byte>(fill.value >> 8 * (offset++ % fill.element_bytes));
  };
  if (to.in_program()) {
    record_on_mirror(session, to, row, bytes, AccessType::store, order);
    session.link.store(row, bytes, pattern);
  } else if (fill.element_bytes == 1 || fill.value == 0) {
    session.device.fill(row, static_cast<std::byte>(fill.value), bytes, order);
  } else {
    Bytes piece(std::min<std::uint64_t>(bytes, Window::kDataBytes));
    pattern(0, piece);
    for (std::uint64_t done = 0; done < bytes; done += piece.size())
      session.device.write(
          row + done, std::span(piece).first(std::min<std::uint64_t>(piece.size(), bytes - done)),
          order);
  }
}

void run_fill(Session& session, const Endpoint& to, const FillNode& fill, CopyMode mode,
              Stream& stream) {
  require_still_there(session, to, fill.extent, "destination");
  const StreamOrder order = session.timeline.submit(stream, session.call);
  const Extent extent = merged(fill.extent, to, to);
  for (std::uint64_t z = 0; z < extent.depth; ++z) {
    for (std::uint64_t y = 0; y < extent.height; ++y)
      fill_row(session, to, to.row(y, z), extent.width, fill, order);
  }
  spend_on_transfer(session, to, to, extent, order);
  finish_transfer(session, {to}, order, !mode.asynchronous && to.kind != MemoryKind::device);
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
  check_copy(session, to, from, extent, direction);
  enqueue_transfer(
      session, stream, mode,
      {NodeType::copy, [=, &session](Stream& in) { run_copy(session, to, from, extent, mode, in); },
       CopyNode{to_rows, from_rows, extent, direction, to.kind, from.kind}});
}

void fill_elements(Session& session, const FillNode& fill, CopyMode mode) {
  Stream& stream = session.stream(mode.stream);
  if (is_empty(fill.extent)) return;
  const Endpoint to = checked_endpoint(session, fill.to, fill.extent, "destination");
  check_fill(session, to);
  enqueue_transfer(
      session, stream, mode,
      {NodeType::fill, [=, &session](Stream& in) { run_fill(session, to, fill, mode, in); }, fill});
}

void fill_memory(Session& session, Rows to, int value, Extent extent, CopyMode mode) {
  check_fill_value(session, value, extent);
  fill_elements(session, {to, extent, static_cast<std::uint8_t>(value)}, mode);
}

}  // namespace workbook::runtime
