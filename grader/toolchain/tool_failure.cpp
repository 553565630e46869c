#include "toolchain/tool_failure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "text/strings.hpp"

namespace workbook {
namespace {

/// Without the source that they quote, which is indented.
std::vector<std::string> own_lines(const ProcessResult& result) {
  std::vector<std::string> lines = split_lines(result.output);
  std::erase_if(lines, [](const std::string& line) {
    return line.starts_with(' ') && !line.starts_with("  what():");
  });
  return lines;
}

bool any_holds(const std::vector<std::string>& lines,
               std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) {
    return std::ranges::any_of(
        lines, [&](const std::string& line) { return line.find(phrase) != std::string::npos; });
  });
}

/// The signal from outside that the shell, nvcc, g++ or collect2 reports of a child; else 0.
int reported_kill(const ProcessResult& result, const std::vector<std::string>& lines) {
  constexpr std::pair<int, std::string_view> kNames[] = {
      {SIGKILL, "Killed"},   {SIGTERM, "Terminated"}, {SIGHUP, "Hangup"},
      {SIGINT, "Interrupt"}, {SIGQUIT, "Quit"},       {SIGXCPU, "CPU time limit exceeded"}};
  for (const auto& [signal, name] : kNames) {
    if (result.exit_status == 128 + signal || std::ranges::count(lines, name) > 0 ||
        any_holds(lines, {fmt::format("error: {} signal terminated program", name),
                          fmt::format("' died due to signal {} ", signal),
                          fmt::format("terminated with signal {} [", signal)})) {
      return signal;
    }
  }
  return 0;
}

}  // namespace

std::string machine_fault_in(const ProcessResult& result) {
  if (result.exit_status == 0 || result.timed_out || result.filled_scratch) return "";
  const std::vector<std::string> lines = own_lines(result);
  if (const int signal = reported_kill(result, lines)) return killed_text("the compiler", signal);
  if (any_holds(lines, {"No space left on device", "Disk quota exceeded"})) {
    return "the compiler ran out of disk space";
  }
  if (any_holds(lines, {"Cannot fork", "Resource temporarily unavailable"})) {
    return "the compiler could not start a process: the machine, or `ulimit -u`, allows no more";
  }
  if (any_holds(lines, {"Too many open files in system", "Input/output error"})) {
    return "the machine failed to read or write a file for the compiler";
  }
  return "";
}

bool ran_out_of_memory(const ProcessResult& result) {
  return result.exit_status != 0 &&
         any_holds(own_lines(result),
                   {"error: out of memory", "ERROR: out of memory", "out of memory allocating",
                    "memory exhausted", "Memory allocation failure", "what():  std::bad_alloc",
                    "Cannot allocate memory"});
}

}  // namespace workbook
