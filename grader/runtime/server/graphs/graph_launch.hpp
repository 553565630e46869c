// Launches a graph. As a whole it has one place in its stream; inside, only edges give order.
//
// A host function runs in the program, so a launch that has work after one pauses there, and the
// stand-in resumes it: see client/host_functions.hpp.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/server/graphs/instance.hpp"

namespace workbook::runtime {

struct Session;

struct GraphLaunch {
  /// A step that has been submitted.
  struct Done {
    Clock clock;
    std::uint32_t slot = 0;  ///< Of its lane; 0 if it had no work.
  };

  std::shared_ptr<Instance> instance;
  Handle stream = 0;
  std::uint32_t thread = 0;
  int call = 0;
  Clock start, end;
  bool is_alone = false;  ///< All other work is ordered before it.
  std::uint32_t first_slot = 0;
  std::vector<Done> done;  ///< By step.
  std::size_t next = 0;    ///< In the instance's order.
};

/// Both throw CallFailure and RunEnded.
void launch_graph(Session& session, Handle instance, Handle stream);
void resume_graph(Session& session, std::uint32_t paused_launch);

}  // namespace workbook::runtime
