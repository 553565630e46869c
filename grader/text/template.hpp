// Fills the blanks of a template.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace workbook {

/// Replaces each `{{name}}` that `values` has, in one pass, so that values are never searched for
/// blanks. Other braces stay. The caller escapes the values.
std::string fill_template(std::string_view text, const std::map<std::string, std::string>& values);

}  // namespace workbook
