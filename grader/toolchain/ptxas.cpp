#include "toolchain/ptxas.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <utility>

#include "device/target.hpp"
#include "ptx/async_copy.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/installed.hpp"

namespace workbook {
namespace {

/// Moves what `ptxas -v` reports out of its `output`.
std::map<std::string, KernelResources> take_statistics(std::string& output) {
  std::map<std::string, KernelResources> kernels;
  std::string kernel, function;
  for (const std::string& line : split_lines(std::exchange(output, {}))) {
    const std::vector<std::string> words = split_words(line);
    const auto number = [&](std::size_t word) {
      return std::strtoul(words[word].c_str(), nullptr, 10);
    };
    if (line.find(" bytes stack frame, ") != std::string::npos) {
      if (function != kernel || words.size() < 12) continue;
      kernels[kernel].spill_store_bytes = number(4);
      kernels[kernel].spill_load_bytes = number(8);
    } else if (!line.starts_with("ptxas info")) {
      output += line + '\n';
    } else if (line.find(": Compiling entry function '") != std::string::npos) {
      kernel = split(line, '\'')[1];
    } else if (line.find(": Function properties for ") != std::string::npos) {
      function = words.back();
    } else if (words.size() > 5 && words[3] == "Used" && words[5].starts_with("register")) {
      kernels[kernel].registers = number(4);
    }
  }
  return kernels;
}

// ptxas lies beside nvcc, or on PATH as in a distribution's package. It allocates registers as in a
// real build only when it optimises.
ProcessResult assemble(const BuildDirectory& directory, const std::filesystem::path& nvcc,
                       const std::string& input, int architecture, bool optimises) {
  return directory.run({"/bin/sh", "-c", R"(PATH="$0:$PATH" exec ptxas "$@")", nvcc.parent_path(),
                        fmt::format("-arch=sm_{}", architecture), optimises ? "-v" : "-O0", "-w",
                        input});
}

}  // namespace

Assembled run_ptxas(const BuildDirectory& directory, const std::filesystem::path& nvcc,
                    const std::string& ptx_file, const CompileRequest& request) {
  Assembled assembled{.ptx = directory.read_output(ptx_file)};
  // NVIDIA's runtime hands the driver the PTX as nvcc wrote it.
  if (!request.real_runtime) assembled.ptx = ptx::with_plain_copies(assembled.ptx);
  const std::string input = "ptxas-" + ptx_file;
  write_file(directory.path(input), assembled.ptx);
  assembled.result = assemble(directory, nvcc, input, kTarget.architecture(), !request.unoptimised);
  for (const auto& [symbol, resources] : take_statistics(assembled.result.output)) {
    assembled.registers[symbol] = resources.registers;
  }
  return assembled;
}

std::map<std::string, KernelResources> kernel_resources(const Toolkit& toolkit,
                                                        const std::string& ptx, int architecture) {
  const CacheEntry cached(
      {program_identity(toolkit.nvcc), toolkit.version, std::to_string(architecture), ptx});
  std::optional<std::string> output = cached.read("resources");
  if (!output) {
    BuildDirectory directory({}, {}, "");
    write_file(directory.path("module.ptx"), ptx::with_plain_copies(ptx));
    ProcessResult result =
        assemble(directory, directory.add_program(toolkit.nvcc), "module.ptx", architecture, true);
    if (result.exit_status != 0) {
      throw Error(
          fmt::format("ptxas cannot build for sm_{}: {}", architecture, trim(result.output)));
    }
    cached.write("resources", result.output);
    output = std::move(result.output);
  }
  return take_statistics(*output);
}

}  // namespace workbook
