#include "cli/edits_text.hpp"

#include "report/terminal/layout.hpp"
#include "storage/files.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {

std::string edits_text(const classroom::BundleChanges& changes, const Style& style) {
  const auto listed = [&](const std::string& lead, const std::vector<std::string>& paths) {
    std::string text = paths.empty() ? "" : paragraph(lead, style, 0, Colour::warning);
    for (const std::string& path : paths) text += "  " + terminal_safe_line(path) + "\n";
    return text;
  };
  return listed("Kept as you edited them. Delete one to get the original next time:",
                changes.kept) +
         listed("Out of date, and may hold your edits, so set aside in " +
                    shown_path(changes.backup) + ":",
                changes.set_aside);
}

}  // namespace workbook::cli
