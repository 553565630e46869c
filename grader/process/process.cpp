#include "process/process.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

#include "process/child.hpp"
#include "storage/error.hpp"
#include "text/strings.hpp"

namespace workbook {

ProcessResult run_process(const ProcessRequest& request) {
  ProcessResult result = Child(request).wait();
  if (result.killed && !request.inherit_streams) {
    throw Error(killed_text(std::filesystem::path(request.arguments[0]).filename(), result.signal));
  }
  return result;
}

bool is_kill_signal(int signal) {
  return signal == SIGKILL || signal == SIGTERM || signal == SIGHUP || signal == SIGINT ||
         signal == SIGQUIT;
}

std::string killed_text(const std::string& who, int signal) {
  if (signal == SIGKILL) return who + " was killed from outside, perhaps for want of memory";
  return fmt::format("{} was ended from outside ({})", who, ::strsignal(signal));
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const char* search_path = std::getenv("PATH");
  std::vector<std::string> folders = {"."};
  if (name.find('/') == std::string::npos) {
    folders = split(search_path != nullptr ? search_path : "/usr/bin:/bin", ':');
  }
  for (const std::string& folder : folders) {
    const std::filesystem::path program = std::filesystem::path(folder) / name;
    std::error_code ignored;
    if (is_regular_file(program, ignored) && ::access(program.c_str(), X_OK) == 0) {
      return absolute(program);
    }
  }
  return std::nullopt;
}

}  // namespace workbook
