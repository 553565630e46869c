// Turns DWARF's entries for types into a table.
#pragma once

#include <elfutils/libdw.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "dwarf/debug_info.hpp"

namespace workbook::dwarf {

/// These follow an entry to its declaration, or to the function that was inlined.
std::string text_attribute(Dwarf_Die& entry, unsigned name);
/// As in the source, without its scopes. nvcc mangles some names that have one.
std::string plain_name(Dwarf_Die& entry);
std::optional<std::uint64_t> number_attribute(Dwarf_Die& entry, unsigned name);

std::vector<Dwarf_Die> children_of(Dwarf_Die& entry);

/// For the entries of one `Dwarf`.
class TypeReader {
 public:
  explicit TypeReader(std::vector<Type>& types) : types_(types) {}

  /// The type that `entry` has, or points to.
  TypeId type_of(Dwarf_Die& entry, int depth = 0);

 private:
  Type read(Dwarf_Die& entry, int depth);
  Type read_array(Dwarf_Die& entry, int depth);
  Member read_field(Dwarf_Die& entry, int depth);

  std::vector<Type>& types_;
  std::map<Dwarf_Off, TypeId> known_;
};

}  // namespace workbook::dwarf
