#include "process/ulimits.hpp"

#include <fmt/core.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <exception>
#include <filesystem>

#include "process/jail.hpp"
#include "storage/error.hpp"

namespace workbook {
namespace {

struct Ulimit {
  decltype(RLIMIT_AS) resource;
  char flag;
  const char* meaning;
  rlim_t unit, needed;
};

std::array<Ulimit, 7> needed_ulimits(const JobNeeds& needs) {
  constexpr rlim_t kKibibyte = 1024, kOwnFiles = 64, kThreadsOfAJob = 8, kSeconds = 300;
  // Untouched memory has addresses too, and pinned memory lies in a file.
  const rlim_t addresses = 2 * needs.memory_cap;
  return {{{RLIMIT_AS, 'v', "virtual memory, in KiB", kKibibyte, addresses},
           {RLIMIT_DATA, 'd', "data size, in KiB", kKibibyte, addresses},
           {RLIMIT_FSIZE, 'f', "file size, in KiB", kKibibyte, addresses},
           {RLIMIT_STACK, 's', "stack size, in KiB", kKibibyte, kStackBytes},
           {RLIMIT_CPU, 't', "processor time, in seconds", 1, kSeconds},
           {RLIMIT_NOFILE, 'n', "open files", 1,
            std::max<rlim_t>(kMostOpenFiles, kOwnFiles + needs.at_once)},
           {RLIMIT_NPROC, 'u', "processes and threads", 1,
            kMostThreads + kThreadsOfAJob * needs.at_once}}};
}

rlimit limit_of(const Ulimit& ulimit) {
  rlimit limit{};
  ::getrlimit(ulimit.resource, &limit);
  return limit;
}

/// They count against RLIMIT_NPROC, whichever program they belong to.
rlim_t threads_of_user() {
  rlim_t threads = 0;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    struct stat tasks {};  // The folder has a link for each thread, and two more.
    if (::stat((entry.path() / "task").c_str(), &tasks) == 0 && tasks.st_uid == ::getuid())
      threads += std::max<rlim_t>(tasks.st_nlink, 3) - 2;
  }
  return threads;
}

/// Made beforehand, since it is needed when memory has run out.
std::string& ulimits_left_low() {
  static std::string text;
  return text;
}

}  // namespace

void raise_ulimits(const JobNeeds& needs) {
  for (const Ulimit& ulimit : needed_ulimits(needs)) {
    rlimit limit = limit_of(ulimit);
    if (limit.rlim_cur >= ulimit.needed && ulimit.resource != RLIMIT_NPROC) continue;
    // Every thread reserves a whole stack, so that one is raised no further than it must be.
    limit.rlim_cur =
        ulimit.resource == RLIMIT_STACK ? std::min(ulimit.needed, limit.rlim_max) : limit.rlim_max;
    ::setrlimit(ulimit.resource, &limit);
  }
  // The C library took its threads' size from the limit as it was.
  pthread_attr_t threads;
  ::pthread_attr_init(&threads);
  ::pthread_attr_setstacksize(&threads, kStackBytes);
  ::pthread_setattr_default_np(&threads);
  ::pthread_attr_destroy(&threads);
  std::signal(SIGXFSZ, SIG_IGN);  // So that a write fails, with a message.
  ulimits_left_low() = low_ulimits(needs);
  if (ulimits_left_low().empty()) return;
  std::set_terminate([] {
    mention_low_ulimits();
    ::_exit(kExitError);
  });
}

void mention_low_ulimits() {
  if (ulimits_left_low().empty()) return;
  std::fprintf(stderr, "grader: a low limit may be the cause: %s\n", ulimits_left_low().c_str());
}

std::string low_ulimits(const JobNeeds& needs) {
  std::string text;
  for (Ulimit ulimit : needed_ulimits(needs)) {
    const rlim_t present = limit_of(ulimit).rlim_cur;
    if (present == RLIM_INFINITY) continue;
    // Root is exempt, and its jobs have users of their own.
    if (ulimit.resource == RLIMIT_NPROC && ::getuid() != 0) ulimit.needed += threads_of_user();
    if (present >= ulimit.needed) continue;
    text += fmt::format("`ulimit -{}` ({}) is {}, and grading needs {}. ", ulimit.flag,
                        ulimit.meaning, present / ulimit.unit, ulimit.needed / ulimit.unit);
  }
  if (text.empty()) return text;
  return text +
         "Use a shell or a batch job with a higher limit. Only an administrator can raise a hard "
         "one, as in /etc/security/limits.conf";
}

void require_ulimits(const JobNeeds& needs) {
  raise_ulimits(needs);
  if (!ulimits_left_low().empty()) throw Error(ulimits_left_low());
}

}  // namespace workbook
