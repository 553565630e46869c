// Keeps anyone's text as text in links and Markdown.
#pragma once

#include <string>
#include <string_view>

namespace workbook {

/// For a part of a path in a link.
std::string url_escaped(std::string_view text);

/// One line, for a paragraph, a heading or a table's cell.
std::string markdown_escaped(std::string_view text);

/// A fenced block that `text` cannot close.
std::string markdown_block(std::string_view text);

}  // namespace workbook
