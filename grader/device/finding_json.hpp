// A finding as JSON, for reports and for the compile cache alike. docs/json.md lists the fields.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "device/finding.hpp"

namespace workbook {

/// As [x, y, z].
void to_json(nlohmann::ordered_json& json, const Dim3& shape);
void from_json(const nlohmann::ordered_json& json, Dim3& shape);

void to_json(nlohmann::ordered_json& json, const Finding& finding);
/// Needs only `kind` and `severity`. Throws nlohmann::json::exception or Error.
void from_json(const nlohmann::ordered_json& json, Finding& finding);

}  // namespace workbook
