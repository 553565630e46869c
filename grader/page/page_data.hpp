// The JSON that a page's scripts draw. Its types are declared in the scripts that use them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "page/section.hpp"

namespace workbook::page {

/// `room` is the bytes for each section's trace; its other parts are cut in proportion.
std::string page_data(const std::vector<Section>& sections, std::size_t room);

/// With control characters spelt out, and a last line that says so if it was cut.
std::string shortened(std::string_view text, std::size_t most_bytes);

/// How many share the page's room: those that ran a case, and 1 at least.
std::size_t busy_sections(const std::vector<Section>& sections);

}  // namespace workbook::page
