#include "process/process.hpp"

#include <unistd.h>

#include <cstdlib>

#include "process/child.hpp"
#include "text/strings.hpp"

namespace workbook {

ProcessResult run_process(const ProcessRequest& request) { return Child(request).wait(); }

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
