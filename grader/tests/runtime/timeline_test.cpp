#include "runtime/server/timeline.hpp"

#include <doctest/doctest.h>

#include "runtime/server/call_failure.hpp"

namespace workbook::runtime {
namespace {

bool happens_before(const StreamOrder& earlier, const StreamOrder& later) {
  return earlier.stream < later.clock.size() &&
         earlier.clock[earlier.stream] <= later.clock[earlier.stream];
}

struct Streams {
  Timeline timeline;
  Handle first = timeline.create_stream(0, 0), second = timeline.create_stream(0, 0);
  Handle unblocking = timeline.create_stream(Stream::kNonBlocking, 0);

  StreamOrder work(Handle stream, std::uint32_t thread = 1) {
    return timeline.submit(timeline.stream(stream, thread), 0);
  }
};

TEST_CASE_FIXTURE(Streams, "work is ordered in a stream, and not between streams") {
  const StreamOrder earlier = work(first);
  CHECK(happens_before(earlier, work(first)));
  CHECK_FALSE(happens_before(earlier, work(second)));
  const StreamOrder own = work(Stream::kPerThread, 1);
  CHECK(happens_before(own, work(Stream::kPerThread, 1)));
  CHECK_FALSE(happens_before(own, work(Stream::kPerThread, 2)));
}

TEST_CASE_FIXTURE(Streams, "a graph's lanes follow only their edges, and serve every launch") {
  const auto node_after = [&](const Clock& clock) {
    Stream lane = timeline.lane_after(clock);
    return timeline.submit(lane, 0);
  };
  const std::size_t entries = timeline.all_work().size();
  for (int launch = 0; launch < 1000; ++launch) {
    const StreamOrder root = node_after(work(first).clock);
    const StreamOrder left = node_after(root.clock), right = node_after(root.clock);
    REQUIRE(happens_before(root, right));
    REQUIRE_FALSE(happens_before(left, right));
    join_clock(timeline.stream(first, 1).clock, left.clock);
    join_clock(timeline.stream(first, 1).clock, right.clock);
  }
  CHECK(timeline.all_work().size() == entries + 2);
}

TEST_CASE_FIXTURE(Streams, "the legacy stream orders blocking streams only") {
  const StreamOrder blocking = work(first), apart = work(unblocking), legacy = work(0);
  CHECK(happens_before(blocking, legacy));
  CHECK(happens_before(blocking, work(second)));
  CHECK_FALSE(happens_before(apart, legacy));
  CHECK_FALSE(happens_before(legacy, work(unblocking)));
}

TEST_CASE_FIXTURE(Streams, "an event orders the work before its record, and none after") {
  Event& event = timeline.event(timeline.create_event(0));
  const StreamOrder before = work(first);
  timeline.record(event, timeline.stream(first, 1));
  const StreamOrder after = work(first);
  timeline.make_wait(timeline.stream(unblocking, 1), event);
  CHECK(happens_before(before, work(unblocking)));
  CHECK_FALSE(happens_before(after, work(unblocking)));
}

TEST_CASE_FIXTURE(Streams, "what the host has waited for comes before all later work") {
  const StreamOrder awaited = work(unblocking), other = work(first);
  timeline.host_waited_for(timeline.end_of(timeline.stream(unblocking, 1)));
  CHECK(happens_before(awaited, work(second)));
  CHECK_FALSE(happens_before(other, timeline.host_order(0)));
}

TEST_CASE_FIXTURE(Streams, "destroying a stream orders nothing, and clocks stay short") {
  const StreamOrder orphan = work(first);
  timeline.destroy_stream(first);
  CHECK_THROWS_AS(work(first), CallFailure);
  CHECK_FALSE(happens_before(orphan, work(timeline.create_stream(0, 0))));
  for (int i = 0; i < 2000; ++i) {
    const Handle stream = timeline.create_stream(0, 0);
    work(stream);
    timeline.destroy_stream(stream);
  }
  CHECK(work(second).clock.size() <= 256);
}

}  // namespace
}  // namespace workbook::runtime
