// The files and nvcc's flags of a command that is given a program.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "toolchain/compiler.hpp"

namespace workbook::cli {

/// Moves nvcc's flags out of `words`. The command's own options come first where a name is both.
std::vector<std::string> take_nvcc_flags(const Command& command, std::vector<std::string>& words);

/// `files` is the name of the positional argument.
CompileRequest program_to_compile(const Arguments& arguments, const std::string& files);

/// What follows `--`, after those of nvcc's -run-args.
std::vector<std::string> program_arguments(const Arguments& arguments);

}  // namespace workbook::cli
