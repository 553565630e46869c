// Reads the body of a function.
#pragma once

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"
#include "ptx/scopes.hpp"

namespace workbook::ptx {

/// From `{` to `}`. `function` has its parameters already; `globals` are the module's names.
void parse_body(Lexer& lexer, Module& module, const Names& globals, Function& function);

}  // namespace workbook::ptx
