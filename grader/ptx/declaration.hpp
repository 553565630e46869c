// Reads the declarations of variables and parameters, with their initialisers.
#pragma once

#include <optional>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace workbook::ptx {

/// From its directive, such as ".shared".
std::optional<Space> space_named(std::string_view directive);

/// From the state space to the end of one variable. Relocations' targets are left as names.
Variable parse_variable(Lexer& lexer);

}  // namespace workbook::ptx
