// Tells from a compiler's last words whether the source made it fail, or something else did.
#pragma once

#include <string>

#include "process/process.hpp"

namespace workbook {

/// What the machine did to a tool that failed, or to a program that the tool ran. Empty if nothing.
std::string machine_fault_in(const ProcessResult& result);

/// Whether a tool failed because it was refused memory.
bool ran_out_of_memory(const ProcessResult& result);

}  // namespace workbook
