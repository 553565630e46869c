// Where the program's own arrays end, so that a copy past the end of one can be named.
#pragma once

#include <elf.h>

#include <span>

#include "runtime/protocol.hpp"

namespace workbook::runtime {

struct SymbolTable {
  std::span<const Elf64_Sym> symbols;
  const char* names = nullptr;
};

/// Empty for a stripped program. One thread at a time.
SymbolTable executable_symbols();

/// Of a heap allocation that starts at `start`, or of a static or local array that holds it.
/// One thread at a time.
HostExtent extent_at(Address start);

}  // namespace workbook::runtime
