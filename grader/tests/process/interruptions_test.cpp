// Processes that the test starts, and then stops or kills as a machine might.
#include <doctest/doctest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>
#include <vector>

#include "process/child.hpp"
#include "process/isolation.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"

namespace workbook {

using namespace std::chrono_literals;

TEST_CASE("a kill from outside is told from our own, and from a crash") {
  for (const int signal : {SIGKILL, SIGTERM, SIGHUP, SIGINT, SIGSEGV}) {
    Child child({.arguments = {"sleep", "600"}});
    ::kill(child.pid(), signal);
    CHECK(child.wait().killed == (signal != SIGSEGV));
  }
  const ProcessResult limited = run_process({.arguments = {"sleep", "600"}, .time_limit = 50ms});
  CHECK(limited.timed_out);
  CHECK_FALSE(limited.killed);
  CHECK_THROWS_WITH_AS(run_process({{"sh", "-c", "kill -TERM $$"}}),
                       "sh was ended from outside (Terminated)", Error);
}

TEST_CASE("time in which a child is stopped does not count against it") {
  Child child({.arguments = {"sh", "-c", "sh -c 'kill -STOP $$'; echo done"}, .time_limit = 2s});
  std::this_thread::sleep_for(3s);
  ::kill(-child.pid(), SIGCONT);
  CHECK_FALSE(child.wait().timed_out);
  CHECK(child.wait().output == "done\n");
}

TEST_CASE("time in which the grader is stopped does not count against its jobs") {
  const pid_t grader = ::fork();
  if (grader == 0) {
    ::setpgid(0, 0);
    run_isolated(
        {.count = 1,
         .time_limit = [](std::size_t) { return 2s; },
         .work =
             [](std::size_t) {
               ::kill(0, SIGSTOP);
               std::this_thread::sleep_for(100ms);
             },
         .ended = [](std::size_t, const std::string& why) { ::_exit(why.empty() ? 0 : 1); }});
  }
  int status = 0;
  ::waitpid(grader, &status, WUNTRACED);
  REQUIRE(WIFSTOPPED(status));
  std::this_thread::sleep_for(3s);
  ::kill(-grader, SIGCONT);
  ::waitpid(grader, &status, 0);
  CHECK(status == 0);
}

TEST_CASE("a job is tried again, unless the course is at fault") {
  const TemporaryFolder folder;
  const auto tries = [&](std::size_t job) { return folder.path() / std::to_string(job); };
  const auto work = [&](std::size_t job) {
    const std::string before = exists(tries(job)) ? read_file(tries(job)) : "";
    write_file(tries(job), before + "x");
    if (job == 0 && before.empty()) std::raise(SIGKILL);
    if (job == 1) throw Error("no disk");
    if (job == 2) throw CourseFault("bad reference");
  };
  std::vector<std::string> failures(3, "not ended");
  std::vector<std::size_t> of_course;
  run_isolated(
      {.count = 3,
       .attempts = 3,
       .time_limit = [](std::size_t) { return 600s; },
       .work = work,
       .ended = [&](std::size_t job, const std::string& why) { failures[job] = why; },
       .course_failed = [&](std::size_t job, const std::string&) { of_course.push_back(job); }});
  CHECK(failures == std::vector<std::string>{"", "no disk", CourseFault("bad reference").what()});
  CHECK(read_file(tries(0)) + " " + read_file(tries(1)) + " " + read_file(tries(2)) == "xx xxx x");
  CHECK(of_course == std::vector<std::size_t>{2});
}

}  // namespace workbook
