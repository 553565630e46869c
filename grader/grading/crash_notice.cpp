#include "grading/crash_notice.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <mutex>

#include "process/isolation.hpp"
#include "storage/error.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

constexpr std::int64_t kLeastCourseSeconds = 30, kCourseSecondsPerMebibyte = 2;
/// Code that waits uses no processor time. It may last this many times as long.
constexpr std::int64_t kCourseWaitingFactor = 4;

std::int64_t thread_seconds() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec;
}

/// While it lives, this thread's crash, exit or endless loop is blamed on the course.
class CrashNotice {
 public:
  CrashNotice(const std::string& lead, std::int64_t seconds)
      : crashed_(text_of(lead,
                         "it crashes, as on a division by zero, a bad pointer, a failed assert or "
                         "a stack overflow")),
        exited_(text_of(lead, "it calls exit")),
        endless_(text_of(lead, fmt::format("it is still running after {} s", seconds))),
        last_second_(thread_seconds() + seconds),
        ticks_left_(kCourseWaitingFactor * seconds) {
    static std::once_flag installed;
    std::call_once(installed, install);
    // A handler needs a stack of its own, once the thread's has overflowed.
    const stack_t stack{.ss_sp = stack_->data(), .ss_size = stack_->size()};
    ::sigaltstack(&stack, &stack_before_);
    sigevent tick{.sigev_signo = SIGRTMIN, .sigev_notify = SIGEV_THREAD_ID};
    tick._sigev_un._tid = ::gettid();
    // Ticks that fall while we are stopped arrive as one.
    const itimerspec every_second{{1, 0}, {1, 0}};
    has_timer_ = ::timer_create(CLOCK_MONOTONIC, &tick, &timer_) == 0;
    if (has_timer_) ::timer_settime(timer_, 0, &every_second, nullptr);
    of_thread = this;
  }
  CrashNotice(const CrashNotice&) = delete;
  CrashNotice& operator=(const CrashNotice&) = delete;
  ~CrashNotice() {
    of_thread = nullptr;
    if (has_timer_) ::timer_delete(timer_);
    ::sigaltstack(&stack_before_, nullptr);
  }

 private:
  using SignalStack = std::array<std::byte, 64 << 10>;

  static std::string text_of(const std::string& lead, const std::string& what) {
    return terminal_safe(CourseFault(lead + what).what());
  }

  static void install() {
    struct sigaction action {};
    action.sa_flags = SA_ONSTACK | SA_RESTART;
    action.sa_handler = on_tick;
    ::sigaction(SIGRTMIN, &action, nullptr);
    action.sa_handler = on_crash;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGSYS}) {
      struct sigaction before {};
      ::sigaction(signal, nullptr, &before);
      if (before.sa_handler == SIG_DFL) ::sigaction(signal, &action, nullptr);
    }
  }

  static void on_crash(int signal) {
    if (of_thread != nullptr)
      exit_with_course_fault(signal == SIGSYS ? of_thread->exited_ : of_thread->crashed_);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }

  static void on_tick(int /*signal*/) {
    if (of_thread == nullptr) return;
    if (--of_thread->ticks_left_ < 0 || thread_seconds() > of_thread->last_second_)
      exit_with_course_fault(of_thread->endless_);
  }

  // A signal handler has no other way to it.
  static inline thread_local CrashNotice* of_thread = nullptr;

  std::string crashed_, exited_, endless_;
  std::int64_t last_second_, ticks_left_;
  std::unique_ptr<SignalStack> stack_ = std::make_unique_for_overwrite<SignalStack>();
  stack_t stack_before_{};
  timer_t timer_{};
  bool has_timer_ = false;
};

}  // namespace

void run_course_code(const std::string& lead, std::uint64_t data_bytes,
                     const std::function<void()>& code) {
  const auto mebibytes = static_cast<std::int64_t>(data_bytes >> 20);
  const CrashNotice notice(lead, kLeastCourseSeconds + kCourseSecondsPerMebibyte * mebibytes);
  try {
    code();
  } catch (const std::exception& error) {
    throw CourseFault(lead + error.what());
  } catch (...) {
    throw CourseFault(lead + "it throws an exception");
  }
}

}  // namespace workbook
