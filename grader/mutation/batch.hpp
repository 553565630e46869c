// Compiles many mutants in one run of nvcc, most of whose time goes on CUDA's headers. Each is a
// copy of the source in a namespace of its own, and gets a module with only its own code.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "course/cell.hpp"
#include "mutation/mutants.hpp"
#include "toolchain/compiler.hpp"

namespace workbook::mutation {

struct CompiledMutants {
  Compiled control;                               ///< The unchanged source, compiled as they were.
  std::vector<std::optional<Compiled>> programs;  ///< Nothing for one that does not compile.
};

/// How many mutants of this program suit one run of nvcc.
std::size_t batch_size(const Compiled& model);

/// Nothing if `source` cannot stand in a namespace twice. The programs need `folder` to last.
std::optional<CompiledMutants> compile_together(const Toolkit& toolkit, const Cell& cell,
                                                const std::string& source,
                                                std::span<const Mutant> mutants,
                                                const std::filesystem::path& folder);

/// One source, as a student's file is compiled.
Compiled compile_alone(const Toolkit& toolkit, const Cell& cell, const std::string& source);

}  // namespace workbook::mutation
