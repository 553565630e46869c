// Compiles a whole program, and runs it under the checks.
#pragma once

#include <functional>
#include <memory>

#include "grading/backend.hpp"
#include "grading/result.hpp"
#include "runtime/server/host_run.hpp"
#include "toolchain/compiler.hpp"

namespace workbook {

/// Stands between a program and the device with the checks, which both outlive it.
using DeviceWrapper = std::function<std::unique_ptr<Device>(Device&, const Compiled&)>;

/// Which of each launch's are run.
enum class Blocks { all, sample };

Verdict verdict_of_program(const ProgramResult& result);

/// Runs it on the deciding backend, and then on the extra one. What is wrong with the program is in
/// the result; a failure of the machine is thrown as Error.
ProgramResult check_program(const Toolkit& toolkit, const CompileRequest& sources,
                            const HostRequest& request, const Backends& backends,
                            const DeviceWrapper& wrap = {}, Blocks blocks = Blocks::all);

}  // namespace workbook
