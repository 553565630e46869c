// Runs the functions that a program puts in streams.
//
// Queuing one is no wait, but once it has run it may have told any thread that its stream is done.
// So it runs as late as it can: before the next CUDA call, at the program's end, or, in case the
// host is waiting for it, after a while on a thread of its own. Until then the host's accesses
// race.
#pragma once

#include "runtime/client/connection.hpp"

namespace workbook::runtime {

struct HostFunction {
  void (*plain)(void*) = nullptr;                ///< From cudaLaunchHostFunc,
  void (*callback)(Word, int, void*) = nullptr;  ///< or else from cudaStreamAddCallback.
  Word stream = 0;
  void* data = nullptr;
};

/// The grader has accepted it.
void defer_host_function(const HostFunction& function);
/// Returns once no function is deferred or running.
void finish_host_function();
/// Whether this thread is running one, and so may not call CUDA.
bool in_host_function();

}  // namespace workbook::runtime
