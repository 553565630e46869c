// Runs ptxas. nvcc leaves it out for a virtual architecture, and so accepts what no GPU would load.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "process/process.hpp"
#include "toolchain/build_directory.hpp"
#include "toolchain/compiler.hpp"

namespace workbook {

struct Assembled {
  ProcessResult result;  ///< Its output has only the errors.
  std::string ptx;       ///< As ptxas read it.
  /// For a thread of each kernel, by symbol. None for a -G build, whose count is not the real one.
  std::map<std::string, std::uint32_t> registers;
};

/// `nvcc` is a path that the directory's tools can run.
Assembled run_ptxas(const BuildDirectory& directory, const std::filesystem::path& nvcc,
                    const std::string& ptx_file, const CompileRequest& request);

}  // namespace workbook
