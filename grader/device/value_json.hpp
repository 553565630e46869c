// Variables as one JSON object, by name.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "device/value.hpp"

namespace workbook {

nlohmann::ordered_json json_of_value(const SourceValue& value);
nlohmann::ordered_json json_of_values(const std::vector<SourceValue>& values);
std::vector<SourceValue> values_from_json(const nlohmann::ordered_json& json);

}  // namespace workbook
