// Connects a program to the grader as it starts, and ends it when the grader says so.
#include <dlfcn.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "runtime/client/connection.hpp"
#include "runtime/client/faults.hpp"
#include "runtime/client/heap.hpp"
#include "runtime/client/host_memory.hpp"
#include "runtime/client/static_runtime.hpp"

namespace workbook::runtime {
namespace {

constexpr int kExitWithoutGrader = 70;

constinit Connection connection;

[[noreturn]] void end_without_grader() {
  flush_output();
  std::fputs("This program has no grader to serve its CUDA calls: start it with `grader run`.\n",
             stderr);
  _exit(kExitWithoutGrader);
}

int note_executable(dl_phdr_info* image, std::size_t /*size*/, void* /*data*/) {
  set_image(connection, *image);
  return 1;  // The executable comes first.
}

void on_signal(int signal, siginfo_t* info, void* saved) {
  if (report_signal(signal, *info, saved, {.being_freed = pointer_being_freed()})) return;
  flush_output();
  std::signal(signal, SIG_DFL);
  if (signal == kTimeIsUpSignal) _exit(1);
  std::raise(signal);  // It is delivered when the handler returns.
}

// The C library passes a library's constructors what it passes main.
__attribute__((constructor)) void take_name(int /*count*/, char** arguments) {
  char* name = std::getenv(kProgramNameVariable);
  if (name != nullptr) arguments[0] = program_invocation_short_name = name;
}

/// A program that is started by itself becomes the grader, which starts it again.
[[noreturn]] void start_grader(int count, char** arguments) {
  auto** command = static_cast<const char**>(alloca((count + 4) * sizeof(char*)));
  char grader[PATH_MAX];
  command[0] = grader;
  command[1] = "--run-linked";
  command[2] = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  std::copy(arguments + 1, arguments + count + 1, command + 3);
  Dl_info library{};
  dladdr(&connection, &library);
  // This library lies in lib/cuda-workbook, of an installation or of a build.
  const std::string_view path = library.dli_fname != nullptr ? library.dli_fname : "";
  const std::size_t root = path.rfind("/lib/cuda-workbook/");
  if (root == std::string_view::npos) end_without_grader();
  for (const char* place : {"bin/grader", "grader"}) {
    std::snprintf(grader, sizeof grader, "%.*s/%s", static_cast<int>(root), path.data(), place);
    execv(grader, const_cast<char**>(command));
  }
  end_without_grader();
}

__attribute__((constructor)) void connect_to_grader(int count, char** arguments) {
  struct stat socket {};
  if (fstat(kSocketDescriptor, &socket) != 0 || !S_ISSOCK(socket.st_mode) ||
      !open_connection(connection))
    start_grader(count, arguments);
  dl_iterate_phdr(note_executable, nullptr);
  displace_static_runtime();
  begin_telling_memory();
  catch_signals(on_signal);
}

}  // namespace

Connection* current_connection() { return &connection; }

void await_reply(const Connection& /*connection*/) {}

void before_command(Connection& /*connection*/, const Command& command) {
  if (command.action != Action::quit) return;
  flush_output();
  _exit(1);
}

void lose_grader() { end_without_grader(); }

}  // namespace workbook::runtime
