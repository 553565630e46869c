#include "toolchain/toolkit.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cstdlib>
#include <vector>

#include "process/process.hpp"
#include "storage/error.hpp"
#include "storage/installation.hpp"
#include "text/strings.hpp"
#include "toolchain/cache.hpp"

namespace workbook {
namespace {

constexpr int kOldestCuda = 12;

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Each program of that name on PATH, but for ccache's stand-ins, which a sandbox cannot run.
std::vector<std::filesystem::path> programs_on_path(const std::string& name) {
  std::vector<std::filesystem::path> programs;
  for (const std::string& folder : split(setting("PATH"), ':')) {
    const auto program = folder.empty() ? std::nullopt : find_program(folder + "/" + name);
    if (program && canonical(*program).filename() != "ccache") programs.push_back(*program);
  }
  return programs;
}

/// Empty if it is no working nvcc.
std::string version_of(const std::filesystem::path& nvcc) {
  const CacheEntry entry({"version", program_identity(nvcc)});
  if (std::optional<std::string> known = entry.read("version")) return *known;
  const std::string banner =
      run_process({.arguments = {nvcc, "--version"}, .time_limit = std::chrono::seconds(60)})
          .output;
  const std::size_t mark = banner.find(", V");
  if (mark == std::string::npos) return "";
  const std::size_t start = mark + 3;
  std::string version =
      banner.substr(start, banner.find_first_not_of("0123456789.", start) - start);
  entry.write("version", version);
  return version;
}

std::vector<std::filesystem::path> nvcc_candidates() {
  std::vector<std::filesystem::path> candidates = programs_on_path("nvcc");
  candidates.insert(
      candidates.begin(),
      {setting("CUDACXX"), running_program().parent_path().parent_path() / ".cuda/bin/nvcc"});
  candidates.emplace_back("/usr/local/cuda/bin/nvcc");
  return candidates;
}

}  // namespace

Toolkit find_toolkit() {
  const std::string chosen = setting("WORKBOOK_NVCC");
  std::string problem;
  for (const std::filesystem::path& candidate :
       chosen.empty() ? nvcc_candidates() : std::vector<std::filesystem::path>{chosen}) {
    const std::optional<std::filesystem::path> found = find_program(candidate);
    if (!found) continue;
    // nvcc looks for its parts beside the name that it is called by.
    Toolkit toolkit = {canonical(*found)};
    toolkit.version = version_of(toolkit.nvcc);
    if (std::strtol(toolkit.version.c_str(), nullptr, 10) >= kOldestCuda) return toolkit;
    problem = toolkit.version.empty() ? fmt::format("{} does not work as nvcc", found->string())
                                      : fmt::format("{} is CUDA {}, which is too old",
                                                    found->string(), toolkit.version);
  }
  if (problem.empty()) problem = "nvcc, the CUDA compiler, was not found";
  if (!chosen.empty()) {
    throw Error(fmt::format("{}. WORKBOOK_NVCC is {}: unset it, or name an nvcc {} or later",
                            problem, chosen, kOldestCuda));
  }
  throw Error(fmt::format(
      "{}. Run ./grade, which installs one and needs no GPU, or set WORKBOOK_NVCC to an nvcc {} "
      "or later",
      problem, kOldestCuda));
}

std::filesystem::path find_host_compiler() {
  for (const char* variable : {"CUDAHOSTCXX", "NVCC_CCBIN"}) {
    const std::string chosen = setting(variable);
    if (chosen.empty()) continue;
    for (const std::string& name : {chosen, chosen + "/g++"}) {
      if (const auto program = find_program(name)) return *program;
    }
    throw Error(fmt::format("{} is {}, which is no program", variable, chosen));
  }
  const std::vector<std::filesystem::path> programs = programs_on_path("g++");
  if (!programs.empty()) return programs.front();
  throw Error("g++, which nvcc needs, was not found. Run ./grade, or: sudo apt-get install g++");
}

std::string program_identity(const std::filesystem::path& program) {
  struct stat status {};
  ::stat(program.c_str(), &status);
  return fmt::format("{} {} {}.{}", program.string(), status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec);
}

}  // namespace workbook
