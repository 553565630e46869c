// Streams and events.
#include <algorithm>
#include <utility>

#include "runtime/server/card.hpp"
#include "runtime/server/handler.hpp"

namespace workbook::runtime::calls {
namespace {

void create_stream(Session& session, Address result, std::uint32_t flags, int priority) {
  require_known_flags(flags, Stream::kNonBlocking);
  session.write(result,
                session.timeline.create_stream(flags, std::clamp(priority, kHighestPriority, 0)));
}

const Event& timed_event(Session& session, Handle handle) {
  const Event& event = session.timeline.event(handle);
  session.captures.require_outside(event, /*waits=*/false);
  if (!event.recorded) {
    throw CallFailure{cudaErrorInvalidResourceHandle, "an event has never been recorded",
                      "Call cudaEventRecord for both events."};
  }
  if ((event.flags & Event::kDisableTiming) != 0) {
    throw CallFailure{cudaErrorInvalidResourceHandle,
                      "an event was created with cudaEventDisableTiming"};
  }
  return event;
}

/// Work that the host has not waited for may be unfinished, so a query first says "not ready". A
/// program that ignores the answer has then waited for nothing, and one that polls asks again.
void query(Session& session, Handle handle, const Clock& work) {
  const bool surely_done = clock_covers(session.timeline.host_clock(), work) ||
                           session.context.unseen_error != cudaSuccess;
  const bool asked_before = session.unready_queries.erase({session.call, handle}) != 0;
  if (surely_done || asked_before) return session.synchronize(work);
  session.unready_queries.insert({session.call, handle});
  throw CallFailure{cudaErrorNotReady};
}

const Stream& usable_stream(Session& session, Handle handle) {
  const Stream& stream = session.stream(handle);
  session.captures.require_usable(stream);
  return stream;
}

constexpr const char* kWaitOutsideCapture = "Wait before the capture begins, or after it ends.";

const Clock& work_in_stream(Session& session, Handle handle) {
  const Stream& stream = session.stream(handle);
  session.captures.require_outside(
      stream,
      "Captured work does not run until its graph is launched. Wait after cudaGraphLaunch.");
  session.captures.require_mode_allows(session.current.thread, kWaitOutsideCapture);
  return session.timeline.end_of(stream);
}

const Clock& work_before_event(Session& session, Handle handle) {
  const Event& event = session.timeline.event(handle);
  session.captures.require_outside(event, /*waits=*/true);
  session.captures.require_mode_allows(session.current.thread, kWaitOutsideCapture);
  return event.clock;
}

/// With this flag an event's record or wait is captured as a node, and not as an edge.
bool makes_node(Session& session, const Stream& stream, std::uint32_t flags) {
  constexpr std::uint32_t kExternal = 1;
  require_known_flags(flags, kExternal);
  if (flags == kExternal && session.new_node == nullptr && !session.captures.takes_work(stream))
    throw CallFailure{cudaErrorIllegalState, "the External flag is only for a capturing stream"};
  return flags == kExternal;
}

/// The stand-in calls the function later: see client/host_functions.hpp.
void enqueue_host_function(Session& session, Stream& stream, HostFunction function) {
  if (function.address == 0) throw CallFailure{cudaErrorInvalidValue, "the function is null"};
  const auto work = [&session, function](Stream& in) {
    join_clock(session.queued_host_functions, session.timeline.submit(in, session.call).clock);
    session.host_function = function;
  };
  session.enqueue(stream, {NodeType::host, work, function});
}

}  // namespace

const Handler cudaStreamCreate = [](Session& session, Address result) {
  create_stream(session, result, 0, 0);
};

const Handler cudaStreamCreateWithFlags = [](Session& session, Address result,
                                             std::uint32_t flags) {
  create_stream(session, result, flags, 0);
};

const Handler cudaStreamCreateWithPriority = [](Session& session, Address result,
                                                std::uint32_t flags, int priority) {
  create_stream(session, result, flags, priority);
};

const Handler cudaStreamDestroy = [](Session& session, Handle stream) {
  if (stream > Stream::kPerThread) session.captures.forget(session.stream(stream));
  session.timeline.destroy_stream(stream);
};

const Handler cudaStreamSynchronize = [](Session& session, Handle stream) {
  session.synchronize(work_in_stream(session, stream));
};

const Handler cudaStreamQuery = [](Session& session, Handle stream) {
  query(session, stream, work_in_stream(session, stream));
};

const Handler cudaStreamWaitEvent = [](Session& session, Handle handle, Handle event,
                                       std::uint32_t flags) {
  const Event& awaited = session.timeline.event(event);
  Stream& stream = session.stream(handle);
  const auto work = [&session, event](Stream& in) {
    session.timeline.make_wait(in, session.timeline.event(event));
  };
  if (makes_node(session, stream, flags))
    return session.enqueue(stream, {NodeType::event_wait, work, event});
  if (!session.captures.wait(stream, awaited)) work(stream);
};

const Handler cudaStreamGetFlags = [](Session& session, Handle stream, Address result) {
  session.write(result, usable_stream(session, stream).flags);
};

const Handler cudaStreamGetPriority = [](Session& session, Handle stream, Address result) {
  session.write(result, usable_stream(session, stream).priority);
};

const Handler cudaStreamGetId = [](Session& session, Handle stream, Address result) {
  session.write(result, session.stream(stream).handle);
};

const Handler cudaStreamGetDevice = [](Session& session, Handle stream, Address result) {
  session.stream(stream);
  session.write(result, 0);
};

const Handler cudaLaunchHostFunc = [](Session& session, Handle stream, Address function,
                                      Address data) {
  enqueue_host_function(session, session.stream(stream), {function, data});
};

// The function may tell any host thread that its stream has got this far, so from here on the host
// counts as having waited. Threads may queue theirs in either order, so this covers all of them.
const Handler begin_host_function = [](Session& session) {
  session.synchronize(std::exchange(session.queued_host_functions, {}));
};

const Handler call_in_host_function{
    [](Session& /*session*/) {
      throw CallFailure{cudaErrorNotPermitted, "it is made in a stream's host function or callback",
                        "Such a function may not call CUDA. Put the work in the stream after it, "
                        "or do it in the main thread."};
    },
    kEvenAfterKernelDied};

const Handler cudaStreamAddCallback = [](Session& session, Handle handle, Address function,
                                         Address data, std::uint32_t flags) {
  require_known_flags(flags, 0);
  Stream& stream = session.stream(handle);
  session.captures.require_outside(stream, "Use cudaLaunchHostFunc, which can be captured.");
  enqueue_host_function(session, stream, {function, data, handle, 1});
};

const Handler cudaEventCreate = [](Session& session, Address result) {
  session.write(result, session.timeline.create_event(0));
};

const Handler cudaEventCreateWithFlags = [](Session& session, Address result, std::uint32_t flags) {
  require_known_flags(flags, 0x7);
  session.write(result, session.timeline.create_event(flags));
};

const Handler cudaEventDestroy = [](Session& session, Handle event) {
  session.timeline.destroy_event(event);
};

const Handler cudaEventRecordWithFlags = [](Session& session, Handle event, Handle handle,
                                            std::uint32_t flags) {
  Event& recorded = session.timeline.event(event);
  Stream& stream = session.stream(handle);
  const auto work = [&session, event](Stream& in) {
    session.timeline.record(session.timeline.event(event), in);
  };
  if (makes_node(session, stream, flags))
    return session.enqueue(stream, {NodeType::event_record, work, event});
  if (!session.captures.takes_work(stream)) return work(stream);
  recorded.captured = stream.captured;
};

const Handler cudaEventRecord = [](Session& session, Handle event, Handle stream) {
  serve_as(session, cudaEventRecordWithFlags, {event, stream, 0});
};

const Handler cudaEventSynchronize = [](Session& session, Handle event) {
  session.synchronize(work_before_event(session, event));
};

const Handler cudaEventQuery = [](Session& session, Handle event) {
  query(session, event, work_before_event(session, event));
};

const Handler cudaEventElapsedTime = [](Session& session, Address result, Handle first,
                                        Handle second) {
  const Event& start = timed_event(session, first);
  const Event& stop = timed_event(session, second);
  if (!clock_covers(session.timeline.host_clock(), stop.clock)) {
    session.report({.kind = FindingKind::api_misuse,
                    .severity = Severity::note,
                    .where = session.here(),
                    .message = "cudaEventElapsedTime is called before the host has waited for the "
                               "second event, so on a GPU it may fail with cudaErrorNotReady",
                    .advice = "Call cudaEventSynchronize on that event first."});
  }
  session.write(result, static_cast<float>((stop.seconds - start.seconds) * 1e3));
  const std::optional<Card>& card = session.request.card;
  session.remark(card ? "Event times are estimates for one card, " + card->title +
                            ", from cold caches. They were not measured."
                      : "Event times are not GPU times: the simulator makes them up from counts of "
                        "instructions and bytes.");
};
const Handler cudaEventElapsedTime_v2 = cudaEventElapsedTime;

}  // namespace workbook::runtime::calls
