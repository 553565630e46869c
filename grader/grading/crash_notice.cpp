#include "grading/crash_notice.hpp"

#include <unistd.h>

#include <csignal>
#include <mutex>

#include "storage/error.hpp"

namespace workbook {
namespace {

// A signal handler has no other way to it.
thread_local const std::string* notice_of_thread = nullptr;

void give_notice(int signal) {
  if (notice_of_thread == nullptr) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  [[maybe_unused]] const auto written =
      ::write(STDERR_FILENO, notice_of_thread->data(), notice_of_thread->size());
  ::_exit(kExitError);
}

}  // namespace

CrashNotice::CrashNotice(std::string text) : text_(std::move(text)) {
  static std::once_flag installed;
  std::call_once(installed, [] {
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
      struct sigaction before {};
      ::sigaction(signal, nullptr, &before);
      if (before.sa_handler == SIG_DFL) std::signal(signal, give_notice);
    }
  });
  notice_of_thread = &text_;
}

CrashNotice::~CrashNotice() { notice_of_thread = nullptr; }

}  // namespace workbook
