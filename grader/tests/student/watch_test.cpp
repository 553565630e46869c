#include <doctest/doctest.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>

#include <csignal>
#include <cstdlib>

#include "process/child.hpp"
#include "storage/descriptor.hpp"
#include "tests/student/tiny_course.hpp"

namespace workbook::testing {
namespace {

/// The grader, with a pseudo-terminal of 16 rows for its streams.
class InTerminal {
 public:
  explicit InTerminal(GraderRun run, unsigned short columns = 80)
      : keyboard_(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
    REQUIRE((keyboard_ && ::grantpt(keyboard_.get()) == 0 && ::unlockpt(keyboard_.get()) == 0));
    device_ = Descriptor(::open(::ptsname(keyboard_.get()), O_RDWR | O_NOCTTY | O_CLOEXEC));
    const winsize size{.ws_row = 16, .ws_col = columns};
    ::ioctl(device_.get(), TIOCSWINSZ, &size);
    run.environment.insert({{"TERM", "xterm"}, {"LC_ALL", "C.UTF-8"}});
    ProcessRequest request = grader_request(run);
    request.arguments.insert(request.arguments.begin(),
                             {"sh", "-c", R"(ulimit -c 0; exec "$@" <&3 >&3 2>&3)", "sh"});
    request.descriptors = {device_.get()};
    child.emplace(request);
  }

  void press(std::string_view keys) const {
    REQUIRE(::write(keyboard_.get(), keys.data(), keys.size()) > 0);
  }

  /// Waits for `part` to be drawn, and returns all that was drawn up to it.
  std::string await(std::string_view part) {
    constexpr int kPatienceMilliseconds = 120'000;
    while (!contains(unread_, part)) {
      pollfd source{keyboard_.get(), POLLIN, 0};
      REQUIRE_MESSAGE(::poll(&source, 1, kPatienceMilliseconds) == 1, "never saw ",
                      std::string(part), " in ", unread_);
      char bytes[4096];
      const ssize_t count = ::read(keyboard_.get(), bytes, sizeof bytes);
      REQUIRE(count > 0);
      unread_.append(bytes, count);
    }
    std::string drawn = unread_.substr(0, unread_.find(part) + part.size());
    unread_.erase(0, drawn.size());
    return drawn;
  }

  bool edits_lines() const {
    termios settings{};
    ::tcgetattr(device_.get(), &settings);
    return (settings.c_lflag & ICANON) != 0 && (settings.c_lflag & ECHO) != 0;
  }

  std::optional<Child> child;

 private:
  Descriptor keyboard_, device_;
  std::string unread_;
};

constexpr std::string_view kScreenRestored = "\x1b[?25h\x1b[?1049l";

TEST_CASE("watch checks on a save, answers its keys, and moves on after a pass") {
  const TinyCourse course;
  InTerminal watch(course.request("watch"));
  watch.await("exercises/a-double.cu");
  CHECK_FALSE(watch.edits_lines());
  watch.press("l");
  watch.await("Each thread doubles");
  watch.press("h");
  watch.await("The first nudge.");
  watch.press("h");
  watch.await("The second nudge.");
  watch.press("c");
  watch.await("Add one");
  watch.press("rn");
  watch.await("exercises/b-shift.cu");

  course.spoil("if (i < n) ", "");
  watch.await("checking a-double");
  watch.await("FAIL");
  watch.await("more line");
  watch.press("  ");
  watch.await("Repeat:");
  course.solve("a-double");
  watch.await("1 of 2 cells passed");
  watch.await("exercises/b-shift.cu");
  course.solve("b-shift");
  watch.await("Well done");
  watch.press("q");
  watch.await(kScreenRestored);
  CHECK(watch.child->wait().exit_status == 0);
  CHECK(watch.edits_lines());
}

TEST_CASE("watch drops a stale check for the newer save") {
  const TinyCourse course;
  InTerminal watch(course.request("watch"));
  watch.await("exercises/a-double.cu");
  // Thrust keeps nvcc busy for seconds, and the next save comes within a moment.
  course.write("a-double", "#include <thrust/sort.h>\nstale");
  watch.await("checking a-double");
  course.solve("a-double");
  CHECK_FALSE(contains(watch.await("PASS"), "COMPILE ERROR"));
}

TEST_CASE("watch notices a change to a header or to the cell") {
  const TinyCourse course;
  write_file(course.root / "notes/factor.h", "#define FACTOR 2\n");
  course.write("a-double", "#include \"../notes/factor.h\"\n" +
                               replace_all(course.solution("a-double"), "2 *", "FACTOR *"));
  InTerminal watch(course.request("watch"));
  watch.await("exercises/b-shift.cu");
  write_file(course.root / "notes/factor.h", "#define FACTOR 3\n");
  watch.await("0 of 2 cells passed");
  write_file(course.root / "notes/factor.h", "#define FACTOR 2\n");
  watch.await("1 of 2 cells passed");
  watch.press("p");
  watch.await("checking a-double");
  watch.await("10/10");
  course.append("cells/a-double/cell.yaml", "points: 7\n");
  watch.await("7/7");
}

TEST_CASE("watch survives a change of branch") {
  const TinyCourse course;
  GraderRun run = course.request("watch");
  run.directory /= "exercises";
  run.environment["NO_COLOR"] = "1";
  InTerminal watch(run);
  watch.await("a-double.cu");
  const TemporaryFolder branch;
  copy(course.root, branch.path(), std::filesystem::copy_options::recursive);

  course.append("cells/a-double/cell.yaml", "<<<<<<< HEAD\n");
  watch.await("Still watching");
  watch.press("hlcrn");
  watch.await("b-shift.cu");
  remove_all(course.root / "cells/b-shift");
  remove(course.root / "cells/course.yaml");
  watch.await("b-shift is not in the course now");
  remove_all(course.root);
  watch.await("is not a course");
  watch.press("npchlr");
  copy(branch.path(), course.root, std::filesystem::copy_options::recursive);
  watch.await("Read the lesson");
  course.solve("a-double");
  watch.await("1 of 2 cells passed");
  watch.press("q");
  watch.await(kScreenRestored);
  CHECK(watch.child->wait().exit_status == 0);
}

TEST_CASE("in 40 columns, watch cuts nothing short") {
  const TinyCourse course;
  InTerminal watch(course.request("watch"), 40);
  std::string drawn = watch.await("quit");
  for (const char* keys : {"h", "l", "c"}) {
    watch.press(keys);
    drawn += watch.await("quit");
  }
  course.spoil("if (i < n) ", "");
  drawn += watch.await("more lines: space");
  drawn += watch.await("quit");
  CHECK_HOLDS(drawn, "0 of 2 cells passed");
  CHECK_HOLDS(drawn, "not started");
  CHECK_MESSAGE(!contains(drawn, "…"), drawn);
}

TEST_CASE("watch restores the terminal whatever ends it") {
  const TinyCourse course;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGSEGV}) {
    InTerminal watch(course.request("watch"));
    watch.await("quit");
    ::kill(watch.child->pid(), signal);
    watch.await(kScreenRestored);
    CHECK(watch.child->wait().exit_status == 128 + signal);
    CHECK(watch.edits_lines());
  }
}

TEST_CASE("piped, watch prints plain text") {
  const TinyCourse course;
  const ProcessResult result = course.run("watch", "lq");
  CHECK(result.exit_status == 0);
  CHECK_HOLDS(result.output, "Each thread doubles");
  CHECK_FALSE(contains(result.output, "\x1b"));
}

TEST_CASE("a terminal gets colour and Unicode, unless NO_COLOR or the locale says not") {
  const auto drawn = [](std::map<std::string, std::string> environment) {
    return InTerminal({{"explain", "--n", "10", "--block", "4"}, "", "", std::move(environment)})
        .await("wasted lane\r");
  };
  CHECK(contains(drawn({}), "\x1b["));
  CHECK(contains(drawn({{"NO_COLOR", "1"}}), "▇"));
  CHECK_FALSE(contains(drawn({{"NO_COLOR", "1"}}), "\x1b"));
  CHECK_FALSE(contains(drawn({{"LC_ALL", "C"}}), "▇"));
}

}  // namespace
}  // namespace workbook::testing
