#include "toolchain/ptxas.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <utility>

#include "device/target.hpp"
#include "ptx/async_copy.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

/// Moves what `ptxas -v` reports out of the output, and keeps the register counts.
void take_statistics(Assembled& assembled) {
  std::string kernel;
  for (const std::string& line : split_lines(std::exchange(assembled.result.output, {}))) {
    if (!line.starts_with("ptxas info")) {
      if (line.find(" bytes stack frame, ") == std::string::npos)
        assembled.result.output += line + '\n';
      continue;
    }
    const std::vector<std::string> words = split_words(line);
    if (line.find(": Compiling entry function '") != std::string::npos) {
      kernel = split(line, '\'')[1];
    } else if (words.size() > 5 && words[3] == "Used" && words[5].starts_with("register")) {
      assembled.registers[kernel] = std::strtoul(words[4].c_str(), nullptr, 10);
    }
  }
}

}  // namespace

Assembled run_ptxas(const BuildDirectory& directory, const std::filesystem::path& nvcc,
                    const std::string& ptx_file, const CompileRequest& request) {
  Assembled assembled{.ptx = directory.read_output(ptx_file)};
  // NVIDIA's runtime hands the driver the PTX as nvcc wrote it.
  if (!request.real_runtime) assembled.ptx = ptx::with_plain_copies(assembled.ptx);
  const std::string input = "ptxas-" + ptx_file;
  write_file(directory.path(input), assembled.ptx);
  // ptxas lies beside nvcc, or on PATH as in a distribution's package. It allocates registers as in
  // a real build only when it optimises.
  assembled.result =
      directory.run({"/bin/sh", "-c", R"(PATH="$0:$PATH" exec ptxas "$@")", nvcc.parent_path(),
                     fmt::format("-arch=sm_{}", kTarget.architecture()),
                     request.unoptimised ? "-O0" : "-v", "-w", input});
  take_statistics(assembled);
  return assembled;
}

}  // namespace workbook
