#include "device/value.hpp"

namespace workbook {

std::string value_text(const SourceValue& value) {
  using Kind = SourceValue::Kind;
  if (value.kind == Kind::unset) return "?";
  if (value.kind != Kind::array && value.kind != Kind::record) return value.text;
  std::string text = "{";
  for (const SourceValue& member : value.members) {
    if (text.size() > 1) text += ", ";
    if (value.kind == Kind::record) text += member.name + " = ";
    text += value_text(member);
  }
  return text + "}";
}

}  // namespace workbook
