// What the DWARF of a -G build says of a module's variables. Places in the code are PTX labels.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace workbook::dwarf {

/// An index in DebugInfo::types. Type 0 is void, and stands for all that cannot be shown.
using TypeId = std::uint32_t;

/// A field of a record, or an enumerator.
struct Member {
  std::string name;  ///< Empty for a base class, and for a struct or a union with no name.
  TypeId type = 0;
  std::int64_t value = 0;             ///< A field's offset in bytes.
  std::uint32_t bits = 0, shift = 0;  ///< Of a bit field.
};

/// Without its typedefs and qualifiers.
struct Type {
  enum class Kind : std::uint8_t {
    other,
    signed_integer,
    unsigned_integer,
    boolean,
    floating,
    enumeration,
    pointer,
    reference,
    array,
    record,
  };
  Kind kind = Kind::other;
  std::string name;
  std::uint64_t bytes = 0;
  TypeId target = 0;        ///< What it points to, or its element.
  std::uint64_t count = 0;  ///< An array's elements; 0 if that is not known.
  std::vector<Member> members;
};

/// From one label up to another. Both are empty for the whole of a function.
struct LabelRange {
  std::string begin, end;
};

struct Location {
  enum class Kind : std::uint8_t {
    in_register,  ///< The one called `name`.
    at_register,  ///< In memory, `value` bytes past where that register points.
    at_symbol,    ///< In memory, `value` bytes past the PTX variable or parameter `name`.
    constant,     ///< Its bits are `value`.
    nowhere,
  };
  Kind kind = Kind::nowhere;
  std::string name;
  std::uint64_t value = 0;
  LabelRange range;
};

struct Variable {
  std::string name;
  TypeId type = 0;
  std::uint32_t scope = 0;
  int line = 0;  ///< Of its declaration.
  bool parameter = false;
  std::vector<Location> locations;
};

/// A function's body, a block in it, or a call that was inlined there.
struct Scope {
  std::uint32_t parent = 0;  ///< An earlier scope. The first is the function, and its own parent.
  std::string function;      ///< Empty for a block.
  std::vector<LabelRange> ranges;
};

struct Function {
  std::string symbol;
  std::vector<Scope> scopes;
  std::vector<Variable> variables;
};

struct DebugInfo {
  std::vector<Type> types;
  std::vector<Function> functions;
  std::vector<Variable> globals;
};

}  // namespace workbook::dwarf
