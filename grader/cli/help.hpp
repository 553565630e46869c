// The --help pages, made from the commands' own data.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "report/terminal/style.hpp"

namespace workbook::cli {

std::string help_text(const std::vector<Command>& commands, const Style& style);
std::string help_text(const Command& command, const Style& style);

}  // namespace workbook::cli
