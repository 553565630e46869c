// Streams and events, and the order that CUDA gives to the work in them, as vector clocks.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "device/launch.hpp"

namespace workbook::runtime {

using Handle = std::uint64_t;
using Clock = std::vector<std::uint32_t>;

void join_clock(Clock& into, const Clock& other);
/// Whether `earlier` happens before `later`, or equals it.
bool clock_covers(const Clock& later, const Clock& earlier);

/// A place in a stream capture: the nodes that later work there depends on.
struct CapturePoint {
  Handle capture = 0;  ///< 0 outside any.
  std::vector<Handle> nodes;
};

/// A cudaLaunchAttributeValue, by its cudaLaunchAttributeID.
using AttributeValue = std::array<std::uint32_t, 16>;
using LaunchAttributes = std::map<std::uint32_t, AttributeValue>;

struct Stream {
  static constexpr Handle kLegacy = 1, kPerThread = 2;
  static constexpr std::uint32_t kNonBlocking = 1;

  Handle handle = 0;
  std::uint32_t slot = 0;  ///< Its entry in every clock.
  std::uint32_t flags = 0;
  int priority = 0;
  Clock clock;           ///< Of its latest work.
  bool is_lane = false;  ///< It holds a node of a graph, for which the host never waits.
  CapturePoint captured;
  LaunchAttributes attributes;
};

struct Event {
  static constexpr std::uint32_t kDisableTiming = 2;

  std::uint32_t flags = 0;
  bool recorded = false;
  Clock clock;
  double seconds = 0;
  CapturePoint captured;  ///< Where it was last recorded, if that was in a capture.
};

/// Each does one piece of work at a time, beside the others.
enum class Engine { multiprocessors, upload, download };

/// All host threads share one clock: the grader cannot see them synchronise with each other, and
/// must not call a race what they have ordered. Look-ups throw CallFailure.
class Timeline {
 public:
  static constexpr std::size_t kMostLanes = 256;

  Timeline();

  Handle create_stream(std::uint32_t flags, int priority);
  void destroy_stream(Handle handle);
  /// Also for 0, which is the legacy stream.
  Stream& stream(Handle handle, std::uint32_t thread);
  /// A stream for one node of a graph, whose work follows `clock` and nothing else. It takes the
  /// slot of earlier nodes that it follows anyway, so clocks grow only with a graph's width.
  Stream lane_after(Clock clock);

  Handle create_event(std::uint32_t flags);
  void destroy_event(Handle handle);
  Event& event(Handle handle);

  /// Puts a piece of work at the end of `stream`.
  StreamOrder submit(Stream& stream, int call);
  void record(Event& event, Stream& stream);
  void make_wait(Stream& stream, const Event& event);
  /// Gives submitted work its place in the time that events report, which is the same in every run.
  void spend(const StreamOrder& work, std::optional<Engine> engine, double seconds);
  /// Whether an event has been recorded that can be timed from.
  bool is_timing() const { return is_timing_; }

  /// All that a host which has waited for `stream` knows to be done.
  const Clock& end_of(const Stream& stream) const;
  const Clock& all_work() const { return all_work_; }
  void host_waited_for(const Clock& clock) { join_clock(host_, clock); }
  const Clock& host_clock() const { return host_; }
  StreamOrder host_order(int call) const { return {0, host_, call}; }

  /// Destroys every stream and event. The host has waited for all work.
  void reset();

 private:
  Stream make_stream(Handle handle, std::uint32_t flags, int priority);
  std::uint32_t take_slot();
  /// When all the work that `clock` covers has ended.
  double end_of_work(const Clock& clock) const;

  Clock host_{1}, all_work_{1};
  Clock blocking_work_;  ///< What the legacy stream waits for.
  Stream legacy_;
  std::map<Handle, Stream> streams_;
  std::map<std::uint32_t, Stream> thread_streams_;
  std::map<Handle, Event> events_;
  std::vector<std::uint32_t> retired_slots_, lane_slots_;
  std::size_t shared_lanes_ = 0;
  Handle next_handle_ = 0x100;
  bool is_timing_ = false;
  std::array<double, 3> engines_free_at_{};
  /// By stream: when its latest pieces of work end, by their ticks.
  std::vector<std::map<std::uint32_t, double>> ends_;
};

}  // namespace workbook::runtime
