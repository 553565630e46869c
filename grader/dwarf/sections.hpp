// Assembles the `.section` data of PTX text, and wraps it in an ELF file for libdw.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace workbook::dwarf {

/// The sections of one source file. A label or a symbol has no address in PTX, so each is given one
/// that tells its name.
struct Sections {
  std::map<std::string, std::string> bytes;  ///< By name, such as ".debug_info".
  std::vector<std::string> symbols;

  /// The symbol that an address lies in; empty if there is none.
  std::string symbol_at(std::uint64_t address) const;
  static std::uint64_t offset_in_symbol(std::uint64_t address) { return address & UINT32_MAX; }
};

/// Linked files keep their sections apart, so there may be several. Throws ptx::ParseError.
std::vector<Sections> assemble_sections(std::string_view ptx);

std::string elf_image(const Sections& sections);

}  // namespace workbook::dwarf
