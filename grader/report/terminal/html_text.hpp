// The HTML in a lesson, as plain words.
#pragma once

#include <string>
#include <string_view>

namespace workbook {

/// What an entity such as "&amp;" stands for; itself if it is unknown.
std::string entity_text(std::string_view entity);

/// The words of an HTML block, such as the summary of a <details>.
std::string without_tags(std::string_view html);

}  // namespace workbook
