#include "report/terminal/parts_text.hpp"

#include <algorithm>

#include "report/points.hpp"
#include "report/terminal/table.hpp"
#include "text/strings.hpp"

namespace workbook {

std::string parts_text(const std::vector<Part>& parts, const Style& style) {
  if (parts.empty()) return "";
  std::vector<TableRow> rows = {{{{"Part", Colour::faint}}, {{"Points", Colour::faint}}}};
  if (std::any_of(parts.begin(), parts.end(), [](const Part& one) { return !one.detail.empty(); }))
    rows.front().push_back({{"Why", Colour::faint}});
  for (const Part& part : parts) {
    const Colour colour = !part.points     ? Colour::warning
                          : part.is_lost() ? Colour::bad
                                           : Colour::good;
    TableRow& row = rows.emplace_back();
    row.push_back({{part.name}});
    row.push_back({{replace_all(report::part_score_text(part), " ", kUnbreakableSpace), colour}});
    if (!part.detail.empty()) row.push_back({{part.detail}});
  }
  return render_table(rows, style, "  ");
}

}  // namespace workbook
