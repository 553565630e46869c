// Memory that is allocated and freed in a stream's order, or by the nodes of a graph.
#include <fmt/core.h>

#include "runtime/server/calls/allocations.hpp"

namespace workbook::runtime::calls {
namespace {

/// Beside a capture, and not in it, these calls are as unsafe as cudaMalloc.
bool becomes_node(Session& session, const Stream& stream) {
  if (session.new_node != nullptr || session.captures.takes_work(stream)) return true;
  session.captures.require_mode_allows(
      session.current.thread,
      "Its own stream is not in the capture. Give it the capturing stream, or call it before the "
      "capture or after it.");
  return false;
}

/// Until the stream gets this far the memory is not there, so the allocation races as a store does.
void submit_allocation(Session& session, Address start, Stream& stream) {
  const StreamOrder order = session.timeline.submit(stream, session.call);
  if (start == 0) return;
  ProgramAllocation& allocation = session.memory.starting_at(start);
  allocation.pooled = true;
  session.device.record_access(start, allocation.bytes, AccessType::store, order);
  session.report(session.device.take_transfer_findings());
  session.causes.races[session.call] = {
      fmt::format(
          stream.is_lane
              ? fmt::runtime(
                    "{} is used with nothing to order that after the node that allocates it")
              : fmt::runtime("{} is allocated in one stream and used in another, with nothing to "
                             "order them"),
          allocation.name),
      "Memory from cudaMallocAsync is ready only in its own stream. Make the other one wait, with "
      "cudaEventRecord and cudaStreamWaitEvent."};
}

Operation allocation_node(Session& session, Address start, Size bytes) {
  AllocationNode node{
      {.properties = {1, 0, {MemoryLocation::kDevice}}, .bytes = bytes, .start = start},
      session.graph_memory.adopt(start)};
  const auto work = [&session, allocation = node.allocation](Stream& in) {
    session.graph_memory.make_live(*allocation);
    submit_allocation(session, allocation->start, in);
  };
  return {NodeType::allocation, work, node};
}

void allocate_in_stream(Session& session, Address result, Size bytes, Handle pool, Handle handle) {
  Stream& stream = session.stream(handle);
  const bool is_node = becomes_node(session, stream);
  if (!session.pools.pool(pool).has_room_for(bytes) && !is_node) {
    session.write<Address>(result, 0);
    session.failed_allocation = session.call;
    throw CallFailure{cudaErrorMemoryAllocation, "the pool would pass its maxSize", "",
                      FindingKind::api_misuse, Severity::note};
  }
  const Address start = allocate_or_fail(session, MemoryKind::device, result, bytes);
  if (is_node) {
    if (start != 0) session.enqueue(stream, allocation_node(session, start, bytes));
    return;
  }
  if (start != 0) session.pools.allocated(pool, start, bytes);
  submit_allocation(session, start, stream);
}

void submit_free(Session& session, Address pointer, Stream& stream) {
  const StreamOrder order = session.timeline.submit(stream, session.call);
  if (pointer == 0) return;
  require_freeable(session, pointer, false);
  const ProgramAllocation& allocation = *session.memory.allocation_at(pointer);
  if (allocation.kind == MemoryKind::managed) {
    throw CallFailure{cudaErrorNotSupported, "the memory is managed", "Free it with cudaFree."};
  }
  report_unfinished_use(
      session, allocation, order,
      stream.is_lane ? fmt::format("a node frees {} while other work may use it", allocation.name)
                     : fmt::format("cudaFreeAsync frees {} while work in another stream may use it",
                                   allocation.name),
      "Make the freeing stream wait for that work, with cudaStreamWaitEvent.");
  release_allocation(session, pointer);
}

}  // namespace

const Handler cudaMallocAsync = [](Session& session, Address result, Size bytes, Handle stream) {
  allocate_in_stream(session, result, bytes, session.pools.current, stream);
};

const Handler cudaMallocFromPoolAsync = [](Session& session, Address result, Size bytes,
                                           Handle pool, Handle stream) {
  allocate_in_stream(session, result, bytes, pool, stream);
};

const Handler cudaFreeAsync = [](Session& session, Address pointer, Handle handle) {
  Stream& stream = session.stream(handle);
  if (!becomes_node(session, stream)) return submit_free(session, pointer, stream);
  if (pointer == 0) return;
  const GraphAllocation* allocation = session.graph_memory.at(pointer);
  if (allocation == nullptr || allocation->start != pointer) {
    throw CallFailure{cudaErrorInvalidValue, "a graph can free only what a graph allocates",
                      "Free other memory outside the graph, after its last launch."};
  }
  session.enqueue(
      stream, {NodeType::free,
               [&session, pointer](Stream& in) { submit_free(session, pointer, in); }, pointer});
};

}  // namespace workbook::runtime::calls
