// Reads the body of a function.
#pragma once

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"
#include "ptx/scopes.hpp"

namespace workbook::ptx {

/// From 8.0 on, the driver keeps some of each block's shared memory, in which cooperative groups
/// join warps into larger tiles. A module that asks where it lies gets a variable of this name.
constexpr std::string_view kReservedShared = "reserved shared memory";

/// From `{` to `}`. `function` has its parameters already; `globals` are the module's names.
void parse_body(Lexer& lexer, Module& module, const Names& globals, Function& function);

}  // namespace workbook::ptx
