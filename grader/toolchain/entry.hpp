// Binds a cell's entry, by a trailer in the student's own translation unit.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "toolchain/compiler.hpp"
#include "toolchain/sources.hpp"

namespace workbook {

/// The trailer's path in diagnostics and line tables.
constexpr std::string_view kTrailerLabel = "/workbook/entry";

/// Compiles only after a function of the entry's name and of a type that it allows.
std::string entry_trailer(const Entry& entry);

/// The symbol of the kernel that the trailer bound, whose trace it removes from the PTX. Nothing
/// when that is not a kernel defined there.
std::optional<std::string> take_kernel_symbol(std::string& ptx);

/// Where the entry is defined; the first source, with no line, if that cannot be told.
SourceLine find_entry_line(const Entry& entry, const SourceSet& sources);

/// Why the entry could not be bound, in source that otherwise compiles.
Finding unbound_entry(const Entry& entry, const SourceSet& sources);

/// "scale" of "lab::scale<float>".
std::string bare_entry_name(const std::string& name);

/// These judge from the tokens alone, so a macro can fool them.
std::vector<std::string> defined_functions(const std::string& text);
bool defines_function(const std::string& text, const std::string& name);

}  // namespace workbook
