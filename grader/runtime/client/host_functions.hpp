// Runs the functions that a program puts in streams.
//
// Queuing one is no wait, but once it has run it may have told any thread that its stream is done.
// So it runs as late as it can: before the next CUDA call, at the program's end, or, in case the
// host is waiting for it, after a while on a thread of its own. Until then the host's accesses
// race. But one that the rest of a graph waits for runs at once, inside cudaGraphLaunch.
#pragma once

#include "runtime/client/connection.hpp"

namespace workbook::runtime {

/// Takes that of a reply.
void defer_host_function(HostFunction function);
/// Returns once no function is deferred or running.
void finish_host_function();
/// Whether this thread is running one, and so may not call CUDA.
bool in_host_function();

}  // namespace workbook::runtime
