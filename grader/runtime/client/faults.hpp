// Reports the program's signals to the grader: crashes, and accesses to pages that it has closed.
#pragma once

#include <array>
#include <csignal>

#include "runtime/protocol.hpp"

namespace workbook::runtime {

constexpr std::array kCaughtSignals = {SIGSEGV, SIGBUS,  SIGFPE, SIGILL,
                                       SIGABRT, SIGTRAP, SIGSYS, kTimeIsUpSignal};

struct SignalHandling {
  std::array<struct sigaction, kCaughtSignals.size()> actions;
  stack_t stack;
};

/// Returns what it replaces.
SignalHandling catch_signals(void (*handler)(int, siginfo_t*, void*));
void restore_signals(const SignalHandling& earlier);

struct SignalReport {
  Address being_freed = 0;
  bool outlives = false;  ///< The process goes on whatever happens, so it must read the reply.
};

/// For such a handler. Whether the thread can go on from where it was.
bool report_signal(int signal, const siginfo_t& info, void* saved, SignalReport report);

}  // namespace workbook::runtime
