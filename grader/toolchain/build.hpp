// One run of the compiler's tools, from the copies of the sources to PTX and an executable.
#pragma once

#include <string>
#include <vector>

#include "toolchain/compiler.hpp"
#include "toolchain/sources.hpp"

namespace workbook {

struct Built {
  std::vector<Finding> findings;
  std::string output;                 ///< All that the tools printed.
  std::vector<ModuleSource> modules;  ///< One for each CUDA source, without `files`.
  std::string executable;             ///< Its bytes; none for a kernel entry.
  bool failed = false;
  bool stopped = false;  ///< By a limit or a signal, so that another try might differ.
};

/// With `trailer` after the first source. Throws Error when the machine is at fault.
Built build(const Toolkit& toolkit, const CompileRequest& request, const SourceSet& sources,
            const std::string& trailer);

/// Only as far as the PTX, which is enough to show most errors.
Built build_ptx(const Toolkit& toolkit, const CompileRequest& request, const SourceSet& sources,
                const std::string& trailer);

/// Whether nvcc, compiling each file alone, met a device function or variable of another.
bool names_device_code_of_another_file(std::string_view output);

/// A failure that names no line of the student's may be the installation's. Then this throws Error.
void require_working_toolkit(const Toolkit& toolkit, const CompileRequest& request);

/// All the options that a build of these passes to its tools, for the cache's key.
std::vector<std::string> build_options(const CompileRequest& request, const SourceSet& sources);

}  // namespace workbook
