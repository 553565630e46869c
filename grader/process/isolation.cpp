#include "process/isolation.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <list>
#include <vector>

#include "process/running_clock.hpp"
#include "process/spawn.hpp"
#include "storage/descriptor.hpp"
#include "storage/error.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

constexpr int kJobThrew = 1, kJobMetCourseFault = 4;

/// Where this process says why it failed, if it is a job.
int complaints_of_job = -1;

void say(int descriptor, std::string_view words) {
  [[maybe_unused]] const auto written = ::write(descriptor, words.data(), words.size());
}

[[noreturn]] void complain_and_exit(std::string_view words, int status) {
  say(complaints_of_job, utf8_prefix(words, PIPE_BUF));
  ::_exit(status);
}

/// A new process faults in each page that it uses, which takes a sixth of a short job's time. So
/// its heap starts with a stretch of huge pages, and keeps what is freed there.
void prepare_heap() {
  constexpr std::size_t kHeapBytes = 16 << 20, kHugePage = 2 << 20;
  ::mallopt(M_MMAP_THRESHOLD, kHeapBytes + 2 * kHugePage);
  ::mallopt(M_TRIM_THRESHOLD, 2 * kHeapBytes);
  void* stretch = std::aligned_alloc(kHugePage, kHeapBytes);
  ::madvise(stretch, kHeapBytes, MADV_HUGEPAGE);
  std::free(stretch);
}

[[noreturn]] void work_and_exit(const IsolatedJobs& jobs, std::size_t job, pid_t parent) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(1);
  const rlimit no_core_file{0, 0};  // No core dump, since it would hold the seed.
  ::setrlimit(RLIMIT_CORE, &no_core_file);
  prepare_heap();
  try {
    jobs.work(job);
    ::_exit(0);
  } catch (const CourseFault& fault) {
    complain_and_exit(fault.what(), kJobMetCourseFault);
  } catch (const std::bad_alloc&) {
    complain_and_exit("the machine, or its `ulimit -v`, has no more memory to give", kJobThrew);
  } catch (const std::exception& error) {
    complain_and_exit(error.what(), kJobThrew);
  } catch (...) {
    ::_exit(2);
  }
}

struct JobEnding {
  std::string failure;
  bool may_pass_next_time = false, is_course_fault = false;
};

class RunningJob {
 public:
  RunningJob(const IsolatedJobs& jobs, std::size_t job, unsigned attempt)
      : job_(job),
        attempt_(attempt),
        limit_(std::max(jobs.time_limit(job), std::chrono::seconds(1))) {
    Pipe complaints = make_pipe();
    const pid_t parent = ::getpid();
    pid_ = ::fork();
    if (pid_ < 0) {
      throw Error(fmt::format("cannot start a process to grade in: {}", std::strerror(errno)));
    }
    if (pid_ == 0) {
      complaints_of_job = complaints.write.get();
      work_and_exit(jobs, job, parent);
    }
    complaints_ = std::move(complaints.read);
    clock_ = RunningClock(pid_, RunningClock::kSlowTick);
  }
  RunningJob(const RunningJob&) = delete;
  RunningJob& operator=(const RunningJob&) = delete;
  ~RunningJob() {
    if (pid_ > 0 && ::kill(pid_, SIGKILL) == 0) reap();
  }

  std::size_t job() const { return job_; }
  unsigned attempt() const { return attempt_; }
  /// Becomes readable as the job ends.
  int descriptor() const { return complaints_.get(); }

  void enforce_limit() {
    timed_out_ = clock_.read() >= limit_;
    if (timed_out_ || clock_.is_stalled()) ::kill(pid_, SIGKILL);
  }

  JobEnding wait() {
    char words[PIPE_BUF];
    const ssize_t count = ::read(complaints_.get(), words, sizeof words);
    const int status = reap();
    if (count > 0) {
      const bool of_course = WIFEXITED(status) && WEXITSTATUS(status) == kJobMetCourseFault;
      return {valid_utf8({words, static_cast<std::size_t>(count)}), !of_course, of_course};
    }
    if (status == 0) return {};
    if (timed_out_)
      return {fmt::format("grading took more than its limit of {} s", limit_.count())};
    return {cause_of(status), true};
  }

 private:
  std::string cause_of(int status) const {
    if (clock_.is_stalled()) return "grading was stopped from outside, and never continued";
    if (!WIFSIGNALED(status)) return fmt::format("the grader ended with {}", WEXITSTATUS(status));
    const int signal = WTERMSIG(status);
    if (signal == SIGKILL) return "the grader was killed, perhaps for want of memory";
    if (signal == SIGXCPU) return "the grader used all the processor time that `ulimit -t` allows";
    if (is_kill_signal(signal)) return killed_text("the grader", signal);
    return fmt::format("the grader crashed ({})", ::strsignal(signal));
  }

  int reap() {
    int status = 0;
    while (::waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
    pid_ = 0;
    return status;
  }

  std::size_t job_;
  unsigned attempt_;
  std::chrono::seconds limit_;
  pid_t pid_ = 0;
  Descriptor complaints_;
  RunningClock clock_;
  bool timed_out_ = false;
};

std::list<RunningJob>::iterator first_to_end(std::list<RunningJob>& running) {
  std::vector<pollfd> watched;
  for (const RunningJob& job : running) watched.push_back({job.descriptor(), POLLIN, 0});
  do {
    for (RunningJob& job : running) job.enforce_limit();
  } while (::poll(watched.data(), watched.size(), RunningClock::kSlowTick.count()) <= 0);
  auto job = running.begin();
  for (const pollfd& one : watched) {
    if (one.revents != 0) return job;
    ++job;
  }
  return running.begin();
}

}  // namespace

void run_isolated(const IsolatedJobs& jobs) {
  std::list<RunningJob> running;
  std::size_t next = 0;
  const auto fill = [&] {
    while (next < jobs.count && running.size() < jobs.at_once)
      running.emplace_back(jobs, next++, 1);
  };
  for (fill(); !running.empty();) {
    const auto ended = first_to_end(running);
    const std::size_t job = ended->job();
    const unsigned attempt = ended->attempt();
    const JobEnding ending = ended->wait();
    running.erase(ended);
    if (ending.may_pass_next_time && attempt < jobs.attempts) {
      running.emplace_back(jobs, job, attempt + 1);
      continue;
    }
    if (ending.is_course_fault && jobs.course_failed) jobs.course_failed(job, ending.failure);
    fill();  // First, so that no core waits for the caller's bookkeeping.
    jobs.ended(job, ending.failure);
  }
}

void exit_with_course_fault(std::string_view message) {
  if (complaints_of_job >= 0) complain_and_exit(message, kJobMetCourseFault);
  for (const std::string_view part : {{"grader: "}, message, {"\n"}}) say(STDERR_FILENO, part);
  ::_exit(kExitError);
}

}  // namespace workbook
