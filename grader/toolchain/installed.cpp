#include "toolchain/installed.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include "process/process.hpp"
#include "storage/environment.hpp"
#include "text/strings.hpp"

namespace workbook {

bool is_ccache(const std::filesystem::path& program) {
  return canonical(program).filename() == "ccache";
}

std::vector<std::filesystem::path> programs_on_path(const std::string& name) {
  std::vector<std::filesystem::path> programs;
  for (const std::string& folder : split(environment_value("PATH"), ':')) {
    const auto program = folder.empty() ? std::nullopt : find_program(folder + "/" + name);
    if (program && !is_ccache(*program)) programs.push_back(*program);
  }
  return programs;
}

std::vector<std::filesystem::path> parts_of(const std::filesystem::path& installation) {
  std::vector<std::filesystem::path> parts;
  for (const char* part : {"bin", "include", "lib", "lib64", "libexec", "nvvm", "targets"}) {
    parts.push_back(installation / part);
  }
  // A g++ with a C library of its own keeps that under its target's name.
  std::error_code missing;
  for (const auto& part : std::filesystem::directory_iterator(installation, missing)) {
    if (part.path().native().ends_with("-linux-gnu")) parts.push_back(part);
  }
  return parts;
}

std::string rest_of_line(std::string_view output, std::string_view lead) {
  for (const std::string& line : split_lines(output)) {
    if (line.starts_with(lead)) return line.substr(lead.size());
  }
  return "";
}

std::string program_identity(const std::filesystem::path& program) {
  struct stat status {};
  ::stat(program.c_str(), &status);
  return fmt::format("{} {} {}.{}", program.string(), status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec);
}

}  // namespace workbook
