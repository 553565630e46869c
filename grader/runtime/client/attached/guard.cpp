#include "runtime/client/attached/guard.hpp"

#include <csetjmp>
#include <cstdlib>
#include <utility>

#include "runtime/client/connection.hpp"
#include "runtime/client/faults.hpp"
#include "runtime/client/stack_overflow.hpp"
#include "runtime/pytorch/attached.hpp"
#include "runtime/pytorch/messages.hpp"

namespace workbook::runtime {
namespace {

constinit thread_local sigjmp_buf* way_out = nullptr;
constinit thread_local bool handling_signal = false;
/// The interpreter's. One thread at a time runs guarded work.
constinit SignalHandling usual_handling{};

void on_signal_in_extension(int signal, siginfo_t* info, void* saved) {
  handling_signal = true;
  // Other threads may touch managed memory. Any other signal there is not ours.
  const bool is_ours =
      way_out != nullptr || signal == SIGTRAP || may_be_guarded(word(info->si_addr), 1);
  const bool goes_on = is_ours && report_signal(signal, *info, saved, {.outlives = true});
  handling_signal = false;
  if (goes_on) return;
  leave_guarded_work();
  restore_signals(usual_handling);
  std::raise(signal);
}

}  // namespace

// An exception cannot do this: exit, abort and a faulting instruction are known not to throw.
void leave_guarded_work() {
  if (way_out == nullptr) return;
  stop_asking();
  flush_output();
  siglongjmp(*way_out, 1);
}

bool is_in_signal_handler() { return handling_signal; }

bool workbook_run_guarded(void (*work)(void*), void* data) {
  sigjmp_buf here;
  sigjmp_buf* const outer = std::exchange(way_out, &here);
  if (outer == nullptr) {
    usual_handling = catch_signals(on_signal_in_extension);
    note_stack_top();
  }
  volatile bool returned = false;
  if (sigsetjmp(here, 1) == 0) {
    work(data);
    returned = true;
  }
  way_out = outer;
  if (outer == nullptr) restore_signals(usual_handling);
  return returned;
}

/// An extension is linked with --wrap=exit.
WORKBOOK_EXPORT void wrap_exit(int status) __asm__("__wrap_exit");

void wrap_exit(int status) {
  if (way_out != nullptr) {
    workbook_send(static_cast<Word>(pytorch::Message::exit_called), {static_cast<Word>(status)});
    leave_guarded_work();
  }
  std::exit(status);
}

}  // namespace workbook::runtime
