// What a thread's variables held, as reports show them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace workbook {

/// A variable of the source, or an element or a field of one.
struct SourceValue {
  enum class Kind : std::uint8_t {
    unset,   ///< Only a member can be so.
    number,  ///< Finite. `text` is as JSON writes it.
    boolean,
    word,  ///< Such as "nan", an enumerator, or a pointer like "x + 5".
    array,
    record,
  };
  Kind kind = Kind::unset;
  std::string name, text;
  std::vector<SourceValue> members;

  bool operator==(const SourceValue&) const = default;
};

/// As in C: "3.5", "{1, ?, 3}" or "{x = 1, y = 2}".
std::string value_text(const SourceValue& value);

}  // namespace workbook
