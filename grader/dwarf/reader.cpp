#include "dwarf/reader.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <libelf.h>

#include <cstring>
#include <memory>
#include <span>

#include "dwarf/sections.hpp"
#include "dwarf/type_reader.hpp"

namespace workbook::dwarf {
namespace {

constexpr int kDeepestScope = 200;

/// nvcc spells a register's name, such as "%r12", in the bytes of its number.
std::string register_name(std::uint64_t number) {
  std::string name;
  for (; number != 0; number >>= 8) name.insert(name.begin(), static_cast<char>(number));
  return name;
}

std::optional<std::uint64_t> constant_of(Dwarf_Die& variable) {
  Dwarf_Attribute attribute;
  Dwarf_Block block;
  std::uint64_t bits = 0;
  if (dwarf_formblock(dwarf_attr_integrate(&variable, DW_AT_const_value, &attribute), &block) != 0)
    return number_attribute(variable, DW_AT_const_value);
  if (block.length > sizeof bits) return std::nullopt;
  std::memcpy(&bits, block.data, block.length);
  return bits;
}

class EntryReader {
 public:
  EntryReader(const Sections& sections, DebugInfo& info)
      : sections_(sections), info_(info), types_(info.types) {}

  /// All that a unit, a namespace or a class holds.
  void read_members(Dwarf_Die& parent, int depth) {
    if (depth > kDeepestScope) return;
    for (Dwarf_Die& entry : children_of(parent)) {
      const int tag = dwarf_tag(&entry);
      if (tag == DW_TAG_variable) {
        info_.globals.push_back(read_variable(entry, 0));
      } else if (tag == DW_TAG_subprogram && dwarf_hasattr(&entry, DW_AT_low_pc) != 0) {
        read_function(entry, depth + 1);
      } else if (tag != DW_TAG_subprogram && tag != DW_TAG_enumeration_type) {
        read_members(entry, depth + 1);
      }
    }
  }

 private:
  void read_function(Dwarf_Die& entry, int depth) {
    Function function{.symbol = text_attribute(entry, DW_AT_MIPS_linkage_name)};
    if (function.symbol.empty()) function.symbol = text_attribute(entry, DW_AT_name);
    read_scope(entry, 0, function, depth);
    info_.functions.push_back(std::move(function));
  }

  void read_scope(Dwarf_Die& entry, std::uint32_t parent, Function& function, int depth) {
    if (depth > kDeepestScope) return;
    const auto own = static_cast<std::uint32_t>(function.scopes.size());
    Scope& scope = function.scopes.emplace_back(Scope{parent, text_attribute(entry, DW_AT_name)});
    Dwarf_Addr base = 0, begin = 0, end = 0;
    for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&entry, at, &base, &begin, &end)) > 0;)
      scope.ranges.push_back(labels_of(begin, end));
    for (Dwarf_Die& child : children_of(entry)) {
      const int tag = dwarf_tag(&child);
      if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
        function.variables.push_back(read_variable(child, own));
      } else if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) {
        read_scope(child, own, function, depth + 1);
      }
    }
  }

  Variable read_variable(Dwarf_Die& entry, std::uint32_t scope) {
    Variable variable{
        .name = plain_name(entry),
        .type = types_.type_of(entry),
        .scope = scope,
        .line = static_cast<int>(number_attribute(entry, DW_AT_decl_line).value_or(0)),
        .parameter = dwarf_tag(&entry) == DW_TAG_formal_parameter};
    Dwarf_Attribute attribute;
    if (dwarf_attr_integrate(&entry, DW_AT_location, &attribute) == nullptr) {
      if (const auto bits = constant_of(entry))
        variable.locations.push_back({Location::Kind::constant, "", *bits});
      return variable;
    }
    Dwarf_Addr base = 0, begin = 0, end = 0;
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    for (std::ptrdiff_t at = 0;
         (at = dwarf_getlocations(&attribute, at, &base, &begin, &end, &operations, &count)) > 0;) {
      variable.locations.push_back(location_of({operations, count}));
      variable.locations.back().range = labels_of(begin, end);
    }
    return variable;
  }

  Location location_of(std::span<const Dwarf_Op> operations) const {
    using Kind = Location::Kind;
    if (!operations.empty() && operations.back().atom == DW_OP_stack_value)
      operations = operations.first(operations.size() - 1);
    if (operations.empty()) return {};
    const Dwarf_Op& first = operations.front();
    if (first.atom == DW_OP_addr) {
      const bool offset = operations.size() == 2 && operations[1].atom == DW_OP_plus_uconst;
      if (operations.size() > 1 && !offset) return {};
      return {Kind::at_symbol, sections_.symbol_at(first.number),
              Sections::offset_in_symbol(first.number) + (offset ? operations[1].number : 0)};
    }
    if (operations.size() > 1) return {};
    if (first.atom == DW_OP_regx) return {Kind::in_register, register_name(first.number)};
    if (first.atom == DW_OP_bregx)
      return {Kind::at_register, register_name(first.number), first.number2};
    if (first.atom == DW_OP_constu || first.atom == DW_OP_consts)
      return {Kind::constant, "", first.number};
    return {};
  }

  LabelRange labels_of(Dwarf_Addr begin, Dwarf_Addr end) const {
    return {sections_.symbol_at(begin), sections_.symbol_at(end)};
  }

  const Sections& sections_;
  DebugInfo& info_;
  TypeReader types_;
};

void read_file_sections(const Sections& sections, DebugInfo& info) {
  std::string image = elf_image(sections);
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_memory(image.data(), image.size()),
                                                     elf_end);
  if (!elf) return;
  const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(
      dwarf_begin_elf(elf.get(), DWARF_C_READ, nullptr), dwarf_end);
  if (!dwarf) return;
  EntryReader reader(sections, info);
  Dwarf_Die root;
  for (Dwarf_CU* unit = nullptr;
       dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0;) {
    reader.read_members(root, 0);
  }
}

}  // namespace

DebugInfo read_debug_info(std::string_view ptx) {
  elf_version(EV_CURRENT);
  DebugInfo info{.types = {Type{}}};
  for (const Sections& sections : assemble_sections(ptx)) read_file_sections(sections, info);
  return info;
}

}  // namespace workbook::dwarf
