#include "toolchain/host_compiler.hpp"

#include <fmt/core.h>

#include "process/process.hpp"
#include "storage/environment.hpp"
#include "storage/error.hpp"
#include "toolchain/installed.hpp"

namespace workbook {

std::optional<std::filesystem::path> host_compiler_named(const std::string& program_or_folder) {
  if (program_or_folder.empty()) return std::nullopt;
  for (const std::string& name : {program_or_folder, program_or_folder + "/g++"}) {
    auto program = find_program(name);
    if (!program) continue;
    if (!is_ccache(*program)) return program;
    const auto behind = programs_on_path(program->filename());
    return behind.empty() ? *program : behind.front();
  }
  return std::nullopt;
}

std::filesystem::path find_host_compiler() {
  for (const char* variable : {"CUDAHOSTCXX", "NVCC_CCBIN"}) {
    const std::string chosen = environment_value(variable);
    if (chosen.empty()) continue;
    if (const auto program = host_compiler_named(chosen)) return *program;
    throw Error(fmt::format("{} is {}, which is no program", variable, chosen));
  }
  const std::vector<std::filesystem::path> programs = programs_on_path("g++");
  if (!programs.empty()) return programs.front();
  throw Error(fmt::format(
      "g++, which nvcc needs, was not found. With root: sudo apt-get install g++\nWithout root, {}",
      kHowToGetHostCompiler));
}

std::filesystem::path host_compiler_home(const std::filesystem::path& compiler) {
  std::filesystem::path home = canonical(compiler).parent_path().parent_path();
  if (home == "/usr") return home;
  const std::string said = run_process({.arguments = {compiler, "-print-search-dirs"},
                                        .environment = {{"LC_ALL", "C"}},
                                        .time_limit = kQuestionTimeLimit})
                               .output;
  // g++ names HOME/lib/gcc/TARGET/VERSION; clang names nothing.
  const std::filesystem::path parts = rest_of_line(said, "install: ");
  return parts.empty() ? home : weakly_canonical(parts / "../../../..");
}

bool has_own_cxx_library(const std::filesystem::path& home) {
  return home != "/usr" &&
         (exists(home / "lib/libstdc++.so.6") || exists(home / "lib64/libstdc++.so.6"));
}

}  // namespace workbook
