#include "device/value_json.hpp"

#include <nlohmann/json.hpp>

#include "storage/error.hpp"

namespace workbook {
namespace {

SourceValue value_from_json(const nlohmann::ordered_json& json, int depth) {
  using Kind = SourceValue::Kind;
  constexpr int kDeepestValue = 32;
  if (depth > kDeepestValue) throw Error("a variable is nested too deeply");
  if (json.is_null()) return {};
  if (json.is_string()) return {.kind = Kind::word, .text = json.get<std::string>()};
  if (json.is_primitive())
    return {.kind = json.is_boolean() ? Kind::boolean : Kind::number, .text = json.dump()};
  SourceValue value{json.is_array() ? Kind::array : Kind::record};
  for (const auto& member : json.items()) {
    value.members.push_back(value_from_json(member.value(), depth + 1));
    if (json.is_object()) value.members.back().name = member.key();
  }
  return value;
}

}  // namespace

nlohmann::ordered_json json_of_value(const SourceValue& value) {
  using Json = nlohmann::ordered_json;
  switch (value.kind) {
    case SourceValue::Kind::unset:
      return nullptr;
    case SourceValue::Kind::word:
      return value.text;
    case SourceValue::Kind::record:
      return json_of_values(value.members);
    case SourceValue::Kind::array: {
      Json list = Json::array();
      for (const SourceValue& member : value.members) list.push_back(json_of_value(member));
      return list;
    }
    default:
      return Json::parse(value.text);
  }
}

nlohmann::ordered_json json_of_values(const std::vector<SourceValue>& values) {
  auto json = nlohmann::ordered_json::object();
  for (const SourceValue& value : values) json[value.name] = json_of_value(value);
  return json;
}

std::vector<SourceValue> values_from_json(const nlohmann::ordered_json& json) {
  return value_from_json(json, 0).members;
}

}  // namespace workbook
