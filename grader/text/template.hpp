// Fills Mustache templates.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace workbook {

/// `{{name}}` escapes its value, which may hold any bytes; `{{{name}}}` does not. A section is left
/// out when its value is false, null, an empty string or an empty list.
std::string render_html(std::string_view text, const nlohmann::json& values);

/// For scripts, source and other text. The caller quotes each value as that language needs.
std::string fill_template(std::string_view text, const std::map<std::string, std::string>& values);

}  // namespace workbook
