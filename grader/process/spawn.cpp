#include "process/spawn.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "storage/error.hpp"

namespace workbook {
namespace {

std::vector<std::string> environment_for(const ProcessRequest& request) {
  std::vector<std::string> variables;
  for (char** ours = environ; !request.confinement && *ours != nullptr; ++ours) {
    const std::string name(*ours, std::strcspn(*ours, "="));
    if (!request.environment.contains(name)) variables.emplace_back(*ours);
  }
  for (const auto& [name, value] : request.environment) variables.push_back(name + "=" + value);
  return variables;
}

std::vector<char*> null_terminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (std::size_t i = 0; i < strings.size(); ++i) {
    pointers[i] = const_cast<char*>(strings[i].c_str());
  }
  return pointers;
}

/// All that the child needs, made beforehand: it borrows our memory until it execs, and so may
/// only make system calls.
struct StartPlan {
  const ProcessRequest& request;
  std::filesystem::path program;
  std::vector<char*> arguments, environment;
  std::vector<int> descriptors;  ///< Become 0, 1, 2, ...
  const Pipe& lifeline;
  Jail* jail;
  const char* volatile failed_step = nullptr;
  volatile int failure = 0;
};

/// Closing either end of the pipe makes the kernel signal the owner of the other. Unlike
/// PR_SET_PDEATHSIG, that reaches grandchildren, and does not fire when only a thread ends.
void tie_to(const Pipe& lifeline, pid_t target) {
  for (const int end : {lifeline.read.get(), lifeline.write.get()}) {
    ::fcntl(end, F_SETOWN, target);
    ::fcntl(end, F_SETSIG, SIGKILL);
    ::fcntl(end, F_SETFL, O_ASYNC);
  }
}

bool arrange_descriptors(std::vector<int>& descriptors) {
  const int count = static_cast<int>(descriptors.size());
  // Out of the way first, since one may hold the number that another is to get.
  for (int& descriptor : descriptors) descriptor = ::fcntl(descriptor, F_DUPFD_CLOEXEC, count);
  for (int i = 0; i < count; ++i) {
    if (::dup2(descriptors[i], i) < 0 && i > STDERR_FILENO) return false;
  }
  constexpr unsigned kCloseOnExec = 4;
  if (::syscall(SYS_close_range, count, ~0U, kCloseOnExec) != 0) {
    for (int other = count; other < 4096; ++other) ::fcntl(other, F_SETFD, FD_CLOEXEC);
  }
  return true;
}

void restore_signals() {
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

/// Returns only on failure, with the step that failed.
const char* become_program(StartPlan& plan) {
  const ProcessRequest& request = plan.request;
  if (!request.inherit_streams && ::setsid() < 0) return "making its session";
  tie_to(plan.lifeline, request.inherit_streams ? ::getpid() : -::getpid());
  if (!request.directory.empty() && ::chdir(request.directory.c_str()) != 0) {
    return "entering its folder";
  }
  const rlimit no_core = {0, 0}, memory = {request.memory_limit, request.memory_limit};
  ::setrlimit(RLIMIT_CORE, &no_core);
  if (!arrange_descriptors(plan.descriptors)) return "passing its descriptors";
  // This fails only under a lower limit, which then holds.
  if (request.memory_limit != 0) ::setrlimit(RLIMIT_AS, &memory);
  if (const char* failed_step = plan.jail != nullptr ? plan.jail->enter() : nullptr) {
    return failed_step;
  }
  restore_signals();
  ::execve(plan.program.c_str(), plan.arguments.data(), plan.environment.data());
  return "executing it";
}

/// With vfork, since fork would copy the page tables of a simulator's memory.
[[gnu::noinline]] pid_t start_child(StartPlan& plan) {
  const pid_t pid = ::vfork();
  if (pid == 0) {
    plan.failed_step = become_program(plan);
    plan.failure = errno;
    ::_exit(127);
  }
  if (pid < 0) {
    plan.failed_step = "making a process";
    plan.failure = errno;
  }
  return pid;
}

}  // namespace

Pipe make_pipe() {
  int ends[2];
  if (::pipe2(ends, O_CLOEXEC) != 0) {
    throw Error(fmt::format("cannot make a pipe: {}", std::strerror(errno)));
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Spawned spawn(const ProcessRequest& request, std::array<int, 3> streams) {
  const std::string& name = request.arguments.at(0);
  // The path may lead through the child's own descriptors, which we cannot follow.
  const bool for_child_alone = request.confinement && name.starts_with('/');
  const auto program =
      for_child_alone ? std::optional<std::filesystem::path>(name) : find_program(name);
  if (!program) throw Error(fmt::format("cannot start {}: there is no such program", name));

  Spawned spawned = {.lifeline = make_pipe()};
  if (request.confinement) {
    spawned.jail = std::make_unique<Jail>(*request.confinement, request.memory_limit);
  }
  const std::vector<std::string> environment = environment_for(request);
  StartPlan plan = {request,
                    *program,
                    null_terminated(request.arguments),
                    null_terminated(environment),
                    {streams.begin(), streams.end()},
                    spawned.lifeline,
                    spawned.jail.get()};
  plan.descriptors.insert(plan.descriptors.end(), request.descriptors.begin(),
                          request.descriptors.end());

  // None of our handlers may run in the child while it borrows our memory.
  sigset_t all, before;
  sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  spawned.pid = start_child(plan);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);

  if (const char* step = plan.failed_step) {
    if (spawned.pid > 0) ::waitpid(spawned.pid, nullptr, 0);
    throw Error(fmt::format("cannot start {}: {}: {}", name, step, std::strerror(plan.failure)));
  }
  spawned.kill_target = request.inherit_streams ? spawned.pid : -spawned.pid;
  return spawned;
}

}  // namespace workbook
