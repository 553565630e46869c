#include "process/isolation.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <csignal>
#include <vector>

#include "storage/error.hpp"
#include "storage/files.hpp"

namespace workbook {

TEST_CASE("a job that throws, crashes, is killed or hangs costs only itself") {
  const TemporaryFolder folder;
  std::vector<std::string> failures(5, "not ended");
  const auto work = [&](std::size_t job) {
    std::signal(SIGSEGV, SIG_DFL);  // Not doctest's handler.
    if (job == 0) ::pause();
    if (job == 1) throw Error("no disk");
    if (job == 2) std::raise(SIGSEGV);
    if (job == 3) std::raise(SIGKILL);
    write_file(folder.path() / "done", std::to_string(job));
  };
  run_isolated(
      {.count = failures.size(),
       .at_once = 2,
       .time_limit = [](std::size_t job) { return std::chrono::seconds(job == 0 ? 1 : 600); },
       .work = work,
       .ended = [&](std::size_t job, const std::string& why) { failures[job] = why; }});
  CHECK(failures == std::vector<std::string>{"grading took more than its limit of 1 s", "no disk",
                                             "the grader crashed (Segmentation fault)",
                                             "the grader was killed, perhaps for want of memory",
                                             ""});
  CHECK(read_file(folder.path() / "done") == "4");
}

}  // namespace workbook
