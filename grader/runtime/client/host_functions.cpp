#include "runtime/client/host_functions.hpp"

#include <pthread.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <ctime>

namespace workbook::runtime {
namespace {

struct Deferred {
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;  ///< Held while the function runs.
  pthread_cond_t arrived = PTHREAD_COND_INITIALIZER;
  HostFunction function{};
  std::atomic<bool> pending = false;
  std::uint64_t count = 0;
  bool has_timer = false;
};

constinit Deferred deferred;
constinit thread_local bool running_here = false;

void run(const HostFunction& function) {
  const CudaError error = ask(Call::begin_host_function, {}, {}).error;
  void* data = reinterpret_cast<void*>(function.data);
  running_here = true;
  if (function.is_callback != 0) {
    reinterpret_cast<void (*)(Word, int, void*)>(function.address)(function.stream, error, data);
  } else if (error == cudaSuccess) {
    reinterpret_cast<void (*)(void*)>(function.address)(data);
  }
  running_here = false;
}

void run_if_pending() {
  if (!deferred.pending) return;
  run(deferred.function);
  deferred.pending = false;
}

// The delay halves whenever it runs out, so a program that waits for many loses little time.
void* run_when_overdue(void* /*unused*/) {
  constexpr long kSecond = 1'000'000'000;
  long delay = kSecond / 2;
  pthread_mutex_lock(&deferred.mutex);
  while (true) {
    while (!deferred.pending) pthread_cond_wait(&deferred.arrived, &deferred.mutex);
    timespec deadline{};
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline = {deadline.tv_sec + (deadline.tv_nsec + delay) / kSecond,
                (deadline.tv_nsec + delay) % kSecond};
    const std::uint64_t awaited = deferred.count;
    while (deferred.count == awaited &&
           pthread_cond_timedwait(&deferred.arrived, &deferred.mutex, &deadline) == 0) {
    }
    if (deferred.count != awaited || !deferred.pending) continue;
    delay /= 2;
    run_if_pending();
  }
}

}  // namespace

void defer_host_function(HostFunction function) {
  if (function.address == 0) return;
  pthread_mutex_lock(&deferred.mutex);
  run_if_pending();         // Another thread's.
  deferred.pending = true;  // So no other thread's call meets half a graph.
  while (function.paused_launch != 0) {
    run(function);
    function = ask(Call::resume_graph_launch, {function.paused_launch}, {}).host_function;
  }
  deferred.function = function;
  deferred.pending = function.address != 0;
  if (deferred.count++ == 0) {
    pthread_t timer{};
    deferred.has_timer = pthread_create(&timer, nullptr, run_when_overdue, nullptr) == 0;
    std::atexit(finish_host_function);
  }
  if (!deferred.has_timer) run_if_pending();
  pthread_cond_signal(&deferred.arrived);
  pthread_mutex_unlock(&deferred.mutex);
}

void finish_host_function() {
  if (!deferred.pending || running_here) return;
  pthread_mutex_lock(&deferred.mutex);
  run_if_pending();
  pthread_mutex_unlock(&deferred.mutex);
}

bool in_host_function() { return running_here; }

}  // namespace workbook::runtime
