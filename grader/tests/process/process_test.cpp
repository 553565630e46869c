#include <doctest/doctest.h>
#include <poll.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "process/child.hpp"
#include "process/parallel.hpp"
#include "process/spawn.hpp"
#include "storage/error.hpp"

namespace workbook {
namespace {

using namespace std::chrono_literals;

ProcessRequest script(const std::string& text) { return {{"sh", "-c", text}}; }

/// Whether every process that held the other end has gone, within a generous while.
bool hangs_up(const Descriptor& end) {
  pollfd wait = {end.get(), 0, 0};
  return ::poll(&wait, 1, 20'000) == 1;
}

}  // namespace

TEST_CASE("a child gets its input, variables and folder, and gives its streams and status") {
  ProcessRequest request = script("cat; echo $WORD; pwd >&2; exit 3");
  request.input = "in ";
  request.environment = {{"WORD", "$word"}};
  request.directory = "/";
  const ProcessResult result = run_process(request);
  CHECK(result.output == "in $word\n");
  CHECK(result.errors == "/\n");
  CHECK(result.exit_status == 3);
  CHECK(run_process(script("kill -SEGV $$")).signal == SIGSEGV);
  CHECK_THROWS_AS(run_process({{"no-such-program"}}), Error);
  CHECK_THROWS_AS(run_process({.arguments = {"true"}, .directory = "/no/such/folder"}), Error);
}

TEST_CASE("an endless flood is capped and ended") {
  const ProcessResult result =
      run_process({.arguments = {"yes"}, .time_limit = 500ms, .output_limit = 10});
  CHECK(result.timed_out);
  CHECK(result.output_cut);
  CHECK(result.output.size() == 10);
}

TEST_CASE("what a child leaves behind is ended") {
  Pipe pipe = make_pipe();
  ProcessRequest request = script("sleep 100 &");
  request.descriptors = {pipe.write.get()};
  CHECK(run_process(request).exit_status == 0);
  pipe.write.close();
  CHECK(hangs_up(pipe.read));
}

TEST_CASE("a child outlives the thread that started it, until it is killed") {
  std::optional<Child> child;
  std::thread([&] { child.emplace(script("sleep 100")); }).join();
  CHECK_FALSE(child->ended(50ms));
  child->kill();
  CHECK(child->ended(20s));
  CHECK(child->wait().signal == SIGKILL);
}

TEST_CASE("children and grandchildren die with a grader that is killed") {
  Pipe pipe = make_pipe();
  const pid_t grader = ::fork();
  if (grader == 0) {
    ProcessRequest request = script("sleep 100 & echo >&3; wait");
    request.descriptors = {pipe.write.get()};
    ::_exit(run_process(request).exit_status);
  }
  pipe.write.close();
  char started = 0;
  REQUIRE(::read(pipe.read.get(), &started, 1) == 1);
  ::kill(grader, SIGKILL);
  ::waitpid(grader, nullptr, 0);
  CHECK(hangs_up(pipe.read));
}

TEST_CASE("parallel work is all done, or stops at the first failure in order") {
  std::atomic<std::size_t> sum = 0;
  parallel_for(100, 4, [&](std::size_t i) { sum += i; });
  CHECK(sum == 4950);
  const auto fail_from_seven = [](std::size_t i) {
    if (i >= 7) throw Error(std::to_string(i));
  };
  CHECK_THROWS_WITH(parallel_for(100, 4, fail_from_seven), "7");
  CHECK(allowed_jobs(allowed_memory()) == 1);
  CHECK(allowed_jobs(1) == allowed_cores());
}

}  // namespace workbook
