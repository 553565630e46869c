#include "dwarf/type_reader.hpp"

#include <cxxabi.h>
#include <dwarf.h>

#include <cstdlib>
#include <memory>

namespace workbook::dwarf {
namespace {

constexpr int kDeepestType = 64;
constexpr std::uint64_t kPointerBytes = 8;

Type::Kind kind_of_encoding(std::uint64_t encoding) {
  switch (encoding) {
    case DW_ATE_signed:
    case DW_ATE_signed_char:
      return Type::Kind::signed_integer;
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF:
      return Type::Kind::unsigned_integer;
    case DW_ATE_boolean:
      return Type::Kind::boolean;
    case DW_ATE_float:
      return Type::Kind::floating;
    default:
      return Type::Kind::other;
  }
}

std::uint64_t field_offset(Dwarf_Die& field) {
  Dwarf_Attribute attribute;
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  const bool found = dwarf_attr(&field, DW_AT_data_member_location, &attribute) != nullptr &&
                     dwarf_getlocation(&attribute, &operations, &count) == 0 && count == 1;
  return found ? operations[0].number : 0;
}

}  // namespace

std::string text_attribute(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  const char* text = dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute));
  return text != nullptr ? text : "";
}

std::string plain_name(Dwarf_Die& entry) {
  std::string name = text_attribute(entry, DW_AT_name);
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), &std::free);
  if (demangled) name = demangled.get();
  const std::size_t colons = name.rfind("::");
  return colons == std::string::npos ? name : name.substr(colons + 2);
}

std::optional<std::uint64_t> number_attribute(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr_integrate(&entry, name, &attribute), &number) != 0)
    return std::nullopt;
  return number;
}

std::vector<Dwarf_Die> children_of(Dwarf_Die& entry) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die child;
  for (int status = dwarf_child(&entry, &child); status == 0;
       status = dwarf_siblingof(&children.back(), &child)) {
    children.push_back(child);
  }
  return children;
}

TypeId TypeReader::type_of(Dwarf_Die& entry, int depth) {
  Dwarf_Attribute attribute;
  Dwarf_Die named, type;
  if (depth > kDeepestType ||
      dwarf_formref_die(dwarf_attr_integrate(&entry, DW_AT_type, &attribute), &named) == nullptr ||
      dwarf_peel_type(&named, &type) != 0) {
    return 0;
  }
  // It has its number before it is read, since a struct may point to itself.
  const auto [known, added] = known_.try_emplace(dwarf_dieoffset(&type), types_.size());
  const TypeId id = known->second;
  if (added) {
    types_.emplace_back();
    Type whole = read(type, depth + 1);
    types_[id] = std::move(whole);
  }
  return id;
}

Type TypeReader::read(Dwarf_Die& entry, int depth) {
  Type type{.name = text_attribute(entry, DW_AT_name),
            .bytes = number_attribute(entry, DW_AT_byte_size).value_or(0)};
  switch (dwarf_tag(&entry)) {
    case DW_TAG_base_type:
      type.kind = kind_of_encoding(number_attribute(entry, DW_AT_encoding).value_or(0));
      return type;
    case DW_TAG_pointer_type:
      return {Type::Kind::pointer, "", kPointerBytes, type_of(entry, depth)};
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
      return {Type::Kind::reference, "", kPointerBytes, type_of(entry, depth)};
    case DW_TAG_array_type:
      return read_array(entry, depth);
    case DW_TAG_enumeration_type:
      type.kind = Type::Kind::enumeration;
      for (Dwarf_Die& child : children_of(entry)) {
        const std::uint64_t value = number_attribute(child, DW_AT_const_value).value_or(0);
        type.members.push_back({plain_name(child), 0, static_cast<std::int64_t>(value)});
      }
      return type;
    case DW_TAG_structure_type:
    case DW_TAG_class_type:
    case DW_TAG_union_type:
      type.kind = Type::Kind::record;
      for (Dwarf_Die& child : children_of(entry)) {
        const int tag = dwarf_tag(&child);
        if ((tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
            dwarf_hasattr(&child, DW_AT_declaration) == 0) {
          type.members.push_back(read_field(child, depth));
        }
      }
      return type;
    default:
      return {};
  }
}

// One entry has all of an array's dimensions. Here each is an array of the next.
Type TypeReader::read_array(Dwarf_Die& entry, int depth) {
  std::vector<Dwarf_Die> dimensions = children_of(entry);
  TypeId element = type_of(entry, depth);
  for (std::size_t i = dimensions.size(); i-- > 0;) {
    const std::uint64_t count =
        number_attribute(dimensions[i], DW_AT_count)
            .value_or(number_attribute(dimensions[i], DW_AT_upper_bound).value_or(UINT64_MAX) + 1);
    Type array{Type::Kind::array, "", count * types_[element].bytes, element, count};
    if (i == 0) return array;
    element = types_.size();
    types_.push_back(std::move(array));
  }
  return {};
}

Member TypeReader::read_field(Dwarf_Die& entry, int depth) {
  Member field{text_attribute(entry, DW_AT_name), type_of(entry, depth),
               static_cast<std::int64_t>(field_offset(entry))};
  if (const auto bits = number_attribute(entry, DW_AT_bit_size)) {
    // DWARF 2 counts from the highest bit.
    field.bits = *bits;
    field.shift = 8 * types_[field.type].bytes - *bits -
                  number_attribute(entry, DW_AT_bit_offset).value_or(0);
  }
  return field;
}

}  // namespace workbook::dwarf
