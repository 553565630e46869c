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
  session.timeline.destroy_stream(stream);
};

const Handler cudaStreamSynchronize = [](Session& session, Handle stream) {
  session.synchronize(session.timeline.end_of(session.stream(stream)));
};

const Handler cudaStreamQuery = [](Session& session, Handle stream) {
  query(session, stream, session.timeline.end_of(session.stream(stream)));
};

const Handler cudaStreamWaitEvent = [](Session& session, Handle stream, Handle event,
                                       std::uint32_t flags) {
  require_known_flags(flags, 1);
  session.timeline.make_wait(session.stream(stream), session.timeline.event(event));
};

const Handler cudaStreamGetFlags = [](Session& session, Handle stream, Address result) {
  session.write(result, session.stream(stream).flags);
};

const Handler cudaStreamGetPriority = [](Session& session, Handle stream, Address result) {
  session.write(result, session.stream(stream).priority);
};

const Handler cudaStreamGetId = [](Session& session, Handle stream, Address result) {
  session.write(result, session.stream(stream).handle);
};

// Device 0, and cudaStreamCaptureStatusNone.
const Handler cudaStreamGetDevice = [](Session& session, Handle stream, Address result) {
  session.stream(stream);
  session.write(result, 0);
};
const Handler cudaStreamIsCapturing = cudaStreamGetDevice;

// Its attributes change only speed.
const Handler cudaStreamSetAttribute = [](Session& session, Handle stream) {
  session.stream(stream);
};

// The stand-in calls the function later: see client/host_functions.hpp.
const Handler cudaLaunchHostFunc = [](Session& session, Handle stream, Address function) {
  if (function == 0) throw CallFailure{cudaErrorInvalidValue, "the function is null"};
  join_clock(session.queued_host_functions,
             session.timeline.submit(session.stream(stream), session.call).clock);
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

const Handler cudaStreamAddCallback = [](Session& session, Handle /*stream*/, Address /*function*/,
                                         std::uint32_t flags) {
  require_known_flags(flags, 0);
  cudaLaunchHostFunc(session);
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

const Handler cudaEventRecord = [](Session& session, Handle event, Handle stream) {
  session.timeline.record(session.timeline.event(event), session.stream(stream));
};
const Handler cudaEventRecordWithFlags = cudaEventRecord;

const Handler cudaEventSynchronize = [](Session& session, Handle event) {
  session.synchronize(session.timeline.event(event).clock);
};

const Handler cudaEventQuery = [](Session& session, Handle event) {
  query(session, event, session.timeline.event(event).clock);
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
