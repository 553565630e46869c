// Wraps raise and kill. A program that ends itself says so first, since the grader takes any other
// SIGKILL or SIGTERM for the machine's doing.
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "runtime/client/connection.hpp"

namespace workbook::runtime {
namespace {

void tell_if_fatal(int signal) {
  if (signal != SIGKILL && signal != SIGTERM && signal != SIGHUP && signal != SIGINT &&
      signal != SIGQUIT) {
    return;
  }
  struct sigaction action {};
  sigset_t blocked;
  sigaction(signal, nullptr, &action);
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  if (action.sa_handler != SIG_DFL || sigismember(&blocked, signal) != 0) return;
  tell(Call::fault, {static_cast<Word>(signal)}, current_stack());
}

}  // namespace

WORKBOOK_EXPORT int wrap_raise(int signal) __asm__("raise");
WORKBOOK_EXPORT int wrap_kill(pid_t target, int signal) __asm__("kill");

int wrap_raise(int signal) {
  tell_if_fatal(signal);
  const int failure = pthread_kill(pthread_self(), signal);
  if (failure == 0) return 0;
  errno = failure;
  return -1;
}

int wrap_kill(pid_t target, int signal) {
  if (target == getpid()) tell_if_fatal(signal);
  return static_cast<int>(syscall(SYS_kill, target, signal));
}

}  // namespace workbook::runtime
