#include "runtime/client/faults.hpp"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "runtime/client/connection.hpp"
#include "runtime/client/stack_overflow.hpp"

namespace workbook::runtime {
namespace {

/// The pages that are open for one instruction, which may touch several.
struct OpenPages {
  static constexpr int kMost = 4;
  Address pages[kMost] = {};
  int count = 0;
};

constinit thread_local OpenPages open_pages;
/// So that a stack overflow of the main thread can be reported.
alignas(64) constinit char signal_stack[128 << 10] = {};

#if defined(__x86_64__)

HostAccess access_of(const ucontext_t& context) {
  constexpr greg_t kWasWrite = 2;
  constexpr unsigned char kLockPrefix = 0xf0, kWidthPrefix = 0x66, kRegisterPrefix = 0x40,
                          kExchange = 0x86;
  if ((context.uc_mcontext.gregs[REG_ERR] & kWasWrite) == 0) return HostAccess::load;
  const auto* code = reinterpret_cast<const unsigned char*>(context.uc_mcontext.gregs[REG_RIP]);
  if (*code == kWidthPrefix) ++code;
  if ((*code & 0xf0) == kRegisterPrefix) ++code;
  return *code == kLockPrefix || (*code & 0xfe) == kExchange ? HostAccess::atomic
                                                             : HostAccess::store;
}

Address stack_pointer_of(const ucontext_t& context) { return context.uc_mcontext.gregs[REG_RSP]; }

void set_stepping(ucontext_t& context, bool on) {
  constexpr greg_t kTrapFlag = 0x100;
  greg_t& flags = context.uc_mcontext.gregs[REG_EFL];
  flags = on ? flags | kTrapFlag : flags & ~kTrapFlag;
}

#elif defined(__aarch64__)

HostAccess access_of(const ucontext_t& context) {
  constexpr std::uint32_t kSyndromeRecord = 0x45535201;
  constexpr std::uint64_t kWasWrite = 1 << 6;
  struct Record {
    std::uint32_t kind, bytes;
    std::uint64_t syndrome;
  } record{};
  for (const unsigned char* next = context.uc_mcontext.__reserved;; next += record.bytes) {
    std::memcpy(&record, next, sizeof record);
    if (record.bytes == 0) return HostAccess::load;
    if (record.kind == kSyndromeRecord) {
      return (record.syndrome & kWasWrite) != 0 ? HostAccess::store : HostAccess::load;
    }
  }
}

Address stack_pointer_of(const ucontext_t& context) { return context.uc_mcontext.sp; }

void set_stepping(ucontext_t& /*context*/, bool /*on*/) {}

#else
#error "The stand-in runtime is written for x86-64 and AArch64."
#endif

}  // namespace

bool report_signal(int signal, const siginfo_t& info, void* saved, SignalReport report) {
  auto& context = *static_cast<ucontext_t*>(saved);
  if (signal == SIGTRAP && open_pages.count > 0) {
    while (open_pages.count > 0) {
      mprotect(reinterpret_cast<void*>(open_pages.pages[--open_pages.count]), 1, PROT_NONE);
    }
    set_stepping(context, false);
    return true;
  }

  const bool by_access =
      (signal == SIGSEGV || signal == SIGBUS) && info.si_code > 0 && info.si_code != SI_KERNEL;
  const Address address = by_access ? word(info.si_addr) : 0;
  const HostAccess access = by_access ? access_of(context) : HostAccess::load;
  const bool can_go_on = by_access && !is_asking();
  const bool overflow = by_access && is_stack_overflow(address, stack_pointer_of(context));
  const LargestFrame largest = overflow ? largest_frame() : LargestFrame{};
  // The fault comes at the frame's first use, which may be far from the array that fills it.
  const Stack stack = largest.bytes >= kHugeFrameBytes && !may_be_guarded(address, 1)
                          ? largest.function
                          : current_stack();
  const Words arguments = {static_cast<Word>(signal),
                           static_cast<Word>(by_access),
                           address,
                           static_cast<Word>(access),
                           static_cast<Word>(can_go_on),
                           report.being_freed,
                           static_cast<Word>(overflow),
                           largest.bytes};
  AfterFault after = AfterFault::die;
  if (report.outlives) stop_asking();
  if (can_go_on || report.outlives) {
    after = ask(Call::fault, arguments, stack).after_fault;
  } else {
    tell(Call::fault, arguments, stack);
  }

  if (after == AfterFault::step && open_pages.count < OpenPages::kMost) {
    open_pages.pages[open_pages.count++] = address & ~(static_cast<Address>(getpagesize()) - 1);
    set_stepping(context, true);
  }
  return after != AfterFault::die;
}

SignalHandling catch_signals(void (*handler)(int, siginfo_t*, void*)) {
  SignalHandling earlier{};
  const stack_t stack{.ss_sp = signal_stack, .ss_flags = 0, .ss_size = sizeof signal_stack};
  sigaltstack(&stack, &earlier.stack);
  struct sigaction action {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  for (std::size_t i = 0; i < kCaughtSignals.size(); ++i)
    sigaction(kCaughtSignals[i], &action, &earlier.actions[i]);
  return earlier;
}

void restore_signals(const SignalHandling& earlier) {
  for (std::size_t i = 0; i < kCaughtSignals.size(); ++i)
    sigaction(kCaughtSignals[i], &earlier.actions[i], nullptr);
  sigaltstack(&earlier.stack, nullptr);
}

}  // namespace workbook::runtime
