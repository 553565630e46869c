#include <arpa/inet.h>
#include <doctest/doctest.h>
#include <sys/socket.h>

#include <csignal>

#include "storage/descriptor.hpp"
#include "storage/error.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/sandboxes.hpp"
#include "tests/toolchain/source_folder.hpp"
#include "toolchain/host_compiler.hpp"
#include "toolchain/program.hpp"

namespace workbook::testing {
namespace {

/// data/attempts.cpp, as a student's program that needs no grader beside it.
class Attempts {
 public:
  Attempts() {
    const auto source = source_dir() / "grader/tests/toolchain/data/attempts.cpp";
    REQUIRE(run_process({{find_host_compiler(), source, "-pthread", "-o", program_.executable}})
                .errors == "");
  }

  ProcessResult run(const std::string& what, const std::string& target, bool confined) const {
    const TemporaryFolder scratch;
    ProcessRequest request =
        program_request(program_, confined ? std::optional(scratch.path()) : std::nullopt);
    request.arguments.insert(request.arguments.end(), {what, target});
    request.directory = scratch.path();
    return run_process(request);
  }

  /// The run outside the sandbox shows that the attempt is one that can succeed.
  void check_refused(const std::string& what, const std::string& target = "") const {
    INFO(what, " ", target);
    CHECK(run(what, target, true).exit_status == 1);
    CHECK(run(what, target, false).exit_status == 0);
  }

 private:
  SourceFolder files_;
  Compiled program_ = {.executable = files_.path("attempts")};
};

struct LoopbackListener {
  Descriptor socket{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};

  LoopbackListener() {
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    REQUIRE(::bind(socket.get(), generic, size) == 0);
    REQUIRE(::listen(socket.get(), 8) == 0);
    REQUIRE(::getsockname(socket.get(), generic, &size) == 0);
  }
};

/// A folder that only the sandbox can keep a program out of.
void open_to_all(const std::filesystem::path& folder) {
  permissions(folder, std::filesystem::perms::all);
}

}  // namespace

TEST_IN_EACH_SANDBOX("confined host code reaches no file, socket or process of others") {
  const Attempts attempts;
  const SourceFolder course, shared;
  open_to_all(course.path(""));
  open_to_all(shared.path(""));
  const std::string solution = course.write("solution.cu", "secret");
  keep_from_sandbox({course.path("")});
  for (const char* what : {"read", "chmod", "link", "open-truncating", "truncate", "unlink"}) {
    attempts.check_refused(what, solution);
  }
  attempts.check_refused("create", shared.path("litter"));
  const ScopedVariable seed("SECRET_SEED", "7");
  attempts.check_refused("getenv", "SECRET_SEED");
  const LoopbackListener listener;
  attempts.check_refused("connect", std::to_string(ntohs(listener.address.sin_port)));
  attempts.check_refused("signal", std::to_string(::getpid()));
  attempts.check_refused("own-signals", std::to_string(::getpid()));
  attempts.check_refused("fork");
  attempts.check_refused("map");
  attempts.check_refused("lift-limit");

  CHECK(attempts.run("few-threads", "", true).exit_status == 0);
  CHECK(attempts.run("abort", "", true).signal == SIGABRT);
  CHECK(attempts.run("many-threads", "", true).exit_status != 0);
  if (sandbox_kind() != SandboxKind::landlock) return;
  CHECK(attempts.run("create", "notes.txt", true).exit_status == 0);
  CHECK(attempts.run("large-file", "", true).filled_scratch);
  CHECK(attempts.run("many-files", "", true).filled_scratch);
}

TEST_IN_EACH_SANDBOX("the confined compiler builds an answer, but reads no solution") {
  const SourceFolder files, course;
  open_to_all(course.path(""));
  const std::string kernel = "__global__ void scale(float*, float*, int) {}\n";
  const std::string solution = course.write("solution.h", kernel);
  course.write("cell/reference.cpp", kernel);
  course.write("cell/include/given.h", "");
  files.write("classmate.cu", kernel);
  files.write("own.h", "void scale(float*, float*, int) {}");
  std::filesystem::create_symlink(solution, files.path("alias.h"));
  keep_from_sandbox({course.path("")});
  const auto confined = [&](const std::string& source, Entry::Kind kind) {
    CompileRequest request = files.cell(source, kind);
    request.shown_as = files.path("answer.cu");  // New to the cache in each sandbox.
    request.include_dirs = {course.path("cell/include")};
    request.sandboxed = true;
    return findings_text(compiled(request));
  };
  CHECK(confined("#include \"own.h\"", Entry::Kind::host) == "");
  CHECK_MENTIONS(confined("#include \"" + solution + "\"", Entry::Kind::kernel),
                 "Permission denied");
  for (const std::string name : {"alias.h", "classmate.cu", "../reference.cpp"}) {
    CHECK_MENTIONS(confined("#include \"" + name + "\"", Entry::Kind::kernel), "No such file");
  }
  CHECK_MENTIONS(
      confined("#include \"own.h\"\nasm(\".incbin \\\"" + solution + "\\\"\");", Entry::Kind::host),
      "file not found");
}

TEST_IN_EACH_SANDBOX("a secret that the sandbox cannot keep is refused") {
  const SourceFolder files;
  const ScopedVariable temporary("TMPDIR", files.path(""));
  const bool landlock = sandbox_kind() == SandboxKind::landlock;
  CHECK_THROWS_AS(keep_from_sandbox({landlock ? "/usr/lib/a-course" : files.path("")}), Error);
  CHECK_NOTHROW(keep_from_sandbox({"/usr/share/a-course", "/opt/a-course"}));
}

TEST_CASE("without a sandbox nothing is run unconfined in its place") {
  const ScopedVariable none("WORKBOOK_SANDBOX", "none");
  CHECK(available_sandbox().kind == SandboxKind::none);
  CHECK_THROWS_AS(run_process({.arguments = {"true"}, .confinement = Confinement{}}), Error);
}

}  // namespace workbook::testing
