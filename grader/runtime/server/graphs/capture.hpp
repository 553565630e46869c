// Stream capture: work given to a capturing stream becomes a node of a graph, and does not run.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "runtime/server/graphs/graph.hpp"

namespace workbook::runtime {

/// A cudaStreamCaptureMode.
enum class CaptureMode : std::uint32_t { global, this_thread, relaxed };

struct Capture {
  Handle graph = 0;
  bool made_graph = true;  ///< Else the program brought it.
  CaptureMode mode = CaptureMode::global;
  std::uint32_t thread = 0;
  int call = 0;
  std::vector<Stream*> streams;  ///< The first began it.
  std::set<Handle> loose_ends;   ///< Captured nodes that no later one depends on.
  bool invalidated = false;
};

/// A call that breaks a rule throws CallFailure, and most invalidate the capture. What then fails
/// only because of that draws no further finding.
class Captures {
 public:
  explicit Captures(Graphs& graphs) : graphs_(graphs) {}

  /// Into a new graph, if `capture` has none.
  void begin(Stream& stream, Capture capture, std::vector<Handle> dependencies);
  /// Gives the graph.
  Handle end(Stream& stream, std::uint32_t thread);
  /// Null unless the stream is capturing.
  const Capture* of(const Stream& stream) const;
  /// A capture in a blocking stream, with which the legacy stream may not be used; or null.
  const Capture* blocking(const Stream& stream) const;
  /// One that this thread began, or null.
  const Capture* begun_by(std::uint32_t thread) const;
  CaptureMode exchange_mode(std::uint32_t thread, CaptureMode mode);
  void forget(const Stream& destroyed);
  void reset();

  /// Whether work for `stream` is captured. Fails if it can be neither captured nor run.
  bool takes_work(const Stream& stream);
  void add(Stream& stream, Operation operation);
  /// Orders a stream after a captured event, or a capturing stream after any event. False if
  /// neither is in a capture.
  bool wait(Stream& stream, const Event& event);
  void update_dependencies(Stream& stream, const std::vector<Handle>& nodes, bool replaces);

  /// For a call that a graph cannot hold. `advice` is for a capturing stream.
  void require_outside(const Stream& stream, const char* advice);
  /// Only a call that `waits` for the event invalidates its capture.
  void require_outside(const Event& event, bool waits);
  /// For any use of a stream, even a question about it.
  void require_usable(const Stream& stream);
  /// For a call that may wait for the device, which only some modes allow.
  void require_mode_allows(std::uint32_t thread, const char* advice);
  /// Applies the rules that depend only on a call's name.
  void check_call(std::string_view name, const Request& request);
  /// Fails if the graph is being captured into.
  void require_finished(const Graph& graph) const;

 private:
  Capture& valid_capture(Handle id);
  void require_joined(const Capture& capture);
  void close(Handle id);

  Graphs& graphs_;
  std::map<Handle, Capture> captures_;
  std::map<std::uint32_t, CaptureMode> thread_modes_;
  Handle next_id_ = 0;
};

}  // namespace workbook::runtime
