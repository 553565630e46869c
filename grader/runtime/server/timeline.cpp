#include "runtime/server/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "runtime/server/call_failure.hpp"

namespace workbook::runtime {
namespace {

constexpr std::size_t kMostStreams = 4096;
constexpr std::size_t kMostEvents = 1 << 16;
/// Past this many entries in a clock, a destroyed stream's entry is reused even if its work has
/// not been waited for. That can hide a race, and cannot invent one.
constexpr std::size_t kLargeClock = 256;
constexpr std::size_t kMostRememberedEnds = 4096;
/// Between two events with no work between them.
constexpr double kEventSeconds = 1e-6;

CallFailure too_many(const char* things, std::size_t limit) {
  return {cudaErrorMemoryAllocation,
          fmt::format("the simulator has room for {} {} at a time", limit, things),
          "Destroy those that are no longer needed.", FindingKind::unsupported};
}

CallFailure bad_handle(const char* thing) {
  return {cudaErrorInvalidResourceHandle,
          fmt::format("the {} was never created, or has been destroyed", thing)};
}

}  // namespace

void join_clock(Clock& into, const Clock& other) {
  if (into.size() < other.size()) into.resize(other.size());
  for (std::size_t i = 0; i < other.size(); ++i) into[i] = std::max(into[i], other[i]);
}

bool clock_covers(const Clock& later, const Clock& earlier) {
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    if (earlier[i] > (i < later.size() ? later[i] : 0)) return false;
  }
  return true;
}

Timeline::Timeline() { legacy_ = make_stream(Stream::kLegacy, 0, 0); }

std::uint32_t Timeline::take_slot() {
  auto reusable = std::find_if(retired_slots_.begin(), retired_slots_.end(), [&](auto slot) {
    return slot < host_.size() && host_[slot] == all_work_[slot];
  });
  if (reusable == retired_slots_.end() && all_work_.size() >= kLargeClock) {
    reusable = retired_slots_.begin();
  }
  if (reusable == retired_slots_.end()) {
    all_work_.push_back(0);
    return all_work_.size() - 1;
  }
  const std::uint32_t slot = *reusable;
  retired_slots_.erase(reusable);
  return slot;
}

Stream Timeline::make_stream(Handle handle, std::uint32_t flags, int priority) {
  if (streams_.size() + thread_streams_.size() >= kMostStreams) {
    throw too_many("streams", kMostStreams);
  }
  Stream stream{handle, take_slot(), flags, priority};
  stream.clock.resize(stream.slot + 1);
  stream.clock[stream.slot] = all_work_[stream.slot];
  return stream;
}

Handle Timeline::create_stream(std::uint32_t flags, int priority) {
  const Handle handle = ++next_handle_;
  streams_.emplace(handle, make_stream(handle, flags, priority));
  return handle;
}

void Timeline::destroy_stream(Handle handle) {
  const auto found = streams_.find(handle);
  if (found == streams_.end()) throw bad_handle("stream");
  retired_slots_.push_back(found->second.slot);
  streams_.erase(found);
}

Stream& Timeline::stream(Handle handle, std::uint32_t thread) {
  if (handle <= Stream::kLegacy) return legacy_;
  if (handle == Stream::kPerThread) {
    if (!thread_streams_.contains(thread))
      thread_streams_.emplace(thread, make_stream(handle, 0, 0));
    return thread_streams_[thread];
  }
  const auto found = streams_.find(handle);
  if (found == streams_.end()) throw bad_handle("stream");
  return found->second;
}

Stream Timeline::lane_after(Clock clock) {
  constexpr Handle kFirstLane = 0x400'0000;
  join_clock(clock, host_);
  auto lane = std::find_if(lane_slots_.begin(), lane_slots_.end(), [&](auto slot) {
    return slot < clock.size() && clock[slot] == all_work_[slot];
  });
  if (lane == lane_slots_.end()) {
    // Sharing a lane can hide a race, and cannot invent one.
    lane = lane_slots_.size() < kMostLanes ? lane_slots_.insert(lane, take_slot())
                                           : lane_slots_.begin() + shared_lanes_++ % kMostLanes;
  }
  clock.resize(std::max<std::size_t>(clock.size(), *lane + 1));
  clock[*lane] = all_work_[*lane];
  return {kFirstLane + *lane, *lane, Stream::kNonBlocking, 0, std::move(clock), true};
}

Handle Timeline::create_event(std::uint32_t flags) {
  if (events_.size() >= kMostEvents) throw too_many("events", kMostEvents);
  events_[++next_handle_].flags = flags;
  return next_handle_;
}

void Timeline::destroy_event(Handle handle) {
  if (events_.erase(handle) == 0) throw bad_handle("event");
}

Event& Timeline::event(Handle handle) {
  const auto found = events_.find(handle);
  if (found == events_.end()) throw bad_handle("event");
  return found->second;
}

StreamOrder Timeline::submit(Stream& stream, int call) {
  const bool blocking = (stream.flags & Stream::kNonBlocking) == 0;
  join_clock(stream.clock, host_);
  if (blocking) join_clock(stream.clock, &stream == &legacy_ ? blocking_work_ : legacy_.clock);
  all_work_[stream.slot] = ++stream.clock[stream.slot];
  if (blocking) join_clock(blocking_work_, stream.clock);
  return {stream.slot, stream.clock, call};
}

double Timeline::end_of_work(const Clock& clock) const {
  double end = 0;
  for (std::size_t slot = 0; slot < std::min(clock.size(), ends_.size()); ++slot) {
    const auto later = ends_[slot].upper_bound(clock[slot]);
    if (later != ends_[slot].begin()) end = std::max(end, std::prev(later)->second);
  }
  return end;
}

void Timeline::spend(const StreamOrder& work, std::optional<Engine> engine, double seconds) {
  double end = end_of_work(work.clock) + seconds;
  if (engine) {
    double& free_at = engines_free_at_.at(static_cast<std::size_t>(*engine));
    end = free_at = std::max(end, free_at + seconds);
  }
  ends_.resize(std::max<std::size_t>(ends_.size(), work.stream + 1));
  std::map<std::uint32_t, double>& ends = ends_[work.stream];
  ends[work.clock[work.stream]] = end;
  if (ends.size() > kMostRememberedEnds) ends.erase(ends.begin());
}

void Timeline::record(Event& event, Stream& stream) {
  const StreamOrder order = submit(stream, 0);
  spend(order, std::nullopt, kEventSeconds);
  event.clock = order.clock;
  event.recorded = true;
  event.captured = {};
  event.seconds = end_of_work(order.clock);
  is_timing_ |= (event.flags & Event::kDisableTiming) == 0;
}

void Timeline::make_wait(Stream& stream, const Event& event) {
  join_clock(stream.clock, event.clock);
  submit(stream, 0);
}

const Clock& Timeline::end_of(const Stream& stream) const {
  return &stream == &legacy_ ? blocking_work_ : stream.clock;
}

void Timeline::reset() {
  while (!streams_.empty()) destroy_stream(streams_.begin()->first);
  events_.clear();
}

}  // namespace workbook::runtime
