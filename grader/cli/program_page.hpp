// The page for a program's run, or for a call of an extension.
#pragma once

#include <string>
#include <vector>

#include "debug/thread_trace.hpp"
#include "device/device.hpp"
#include "grading/result.hpp"
#include "page/trace.hpp"

namespace workbook::cli {

std::string page_of_run(const ProgramResult& program, const std::string& ending, page::Trace trace,
                        std::vector<debug::ThreadTrace> steps,
                        const std::vector<ModuleSource>& modules);

}  // namespace workbook::cli
