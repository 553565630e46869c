#include "process/isolation.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <cstring>
#include <list>
#include <vector>

#include "storage/descriptor.hpp"
#include "storage/error.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

[[noreturn]] void work_and_exit(const IsolatedJobs& jobs, std::size_t job, pid_t parent,
                                std::chrono::seconds limit, int complaints) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(1);
  const rlimit no_core_file{0, 0};  // No core dump, since it would hold the seed.
  ::setrlimit(RLIMIT_CORE, &no_core_file);
  std::signal(SIGALRM, SIG_DFL);
  ::alarm(limit.count() > 0 ? limit.count() : 1);
  try {
    jobs.work(job);
    ::_exit(0);
  } catch (const std::exception& error) {
    const std::string_view words = utf8_prefix(error.what(), PIPE_BUF);
    ::_exit(::write(complaints, words.data(), words.size()) < 0 ? 2 : 1);
  } catch (...) {
    ::_exit(2);
  }
}

class RunningJob {
 public:
  RunningJob(const IsolatedJobs& jobs, std::size_t job) : job_(job), limit_(jobs.time_limit(job)) {
    int ends[2];
    if (::pipe2(ends, O_CLOEXEC) != 0) cannot_start();
    complaints_ = Descriptor(ends[0]);
    const Descriptor childs_end(ends[1]);
    const pid_t parent = ::getpid();
    pid_ = ::fork();
    if (pid_ < 0) cannot_start();
    if (pid_ == 0) work_and_exit(jobs, job, parent, limit_, childs_end.get());
  }
  RunningJob(const RunningJob&) = delete;
  RunningJob& operator=(const RunningJob&) = delete;
  ~RunningJob() {
    if (pid_ > 0 && ::kill(pid_, SIGKILL) == 0) reap();
  }

  std::size_t job() const { return job_; }
  /// Becomes readable as the job ends.
  int descriptor() const { return complaints_.get(); }

  std::string wait_for_failure() {
    char words[PIPE_BUF];
    const ssize_t count = ::read(complaints_.get(), words, sizeof words);
    const int status = reap();
    if (count > 0) return valid_utf8({words, static_cast<std::size_t>(count)});
    if (status == 0) return "";
    if (!WIFSIGNALED(status)) return fmt::format("the grader ended with {}", WEXITSTATUS(status));
    if (WTERMSIG(status) == SIGALRM) {
      return fmt::format("grading took more than its limit of {} s", limit_.count());
    }
    if (WTERMSIG(status) == SIGKILL) return "the grader was killed, perhaps for want of memory";
    return fmt::format("the grader crashed ({})", ::strsignal(WTERMSIG(status)));
  }

 private:
  [[noreturn]] static void cannot_start() {
    throw Error(fmt::format("cannot start a process to grade in: {}", std::strerror(errno)));
  }

  int reap() {
    int status = 0;
    while (::waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
    pid_ = 0;
    return status;
  }

  std::size_t job_;
  std::chrono::seconds limit_;
  pid_t pid_ = 0;
  Descriptor complaints_;
};

std::list<RunningJob>::iterator first_to_end(std::list<RunningJob>& running) {
  std::vector<pollfd> watched;
  for (const RunningJob& job : running) watched.push_back({job.descriptor(), POLLIN, 0});
  while (::poll(watched.data(), watched.size(), -1) < 0 && errno == EINTR) continue;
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
    while (next < jobs.count && running.size() < jobs.at_once) running.emplace_back(jobs, next++);
  };
  for (fill(); !running.empty();) {
    const auto ended = first_to_end(running);
    const std::size_t job = ended->job();
    const std::string failure = ended->wait_for_failure();
    running.erase(ended);
    fill();  // First, so that no core waits for the caller's bookkeeping.
    jobs.ended(job, failure);
  }
}

}  // namespace workbook
