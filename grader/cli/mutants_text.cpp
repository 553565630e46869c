#include "cli/mutants_text.hpp"

#include <fmt/core.h>

#include <map>

#include "mutation/survivor_record.hpp"
#include "report/terminal/layout.hpp"
#include "storage/files.hpp"
#include "text/unicode.hpp"

namespace workbook::cli {
namespace {

using mutation::Fate;
using mutation::MutantResult;

std::string indented_line(std::size_t indent, const std::string& text) {
  return std::string(indent, ' ') + terminal_safe_line(text) + "\n";
}

std::string lacking_cases_text(const Cell& cell, const mutation::Analysis& analysis) {
  std::map<std::string, std::string> mutants_by_case;
  for (const MutantResult& mutant : analysis.mutants) {
    if (mutant.fate != Fate::missed) continue;
    mutants_by_case[mutant.lacking_case +
                    (mutant.entry.empty() ? "" : "  # For " + mutant.entry)] +=
        indented_line(
            4, fmt::format("{}:{}: {}", shown_path(cell.solution), mutant.line, mutant.name)) +
        indented_line(6, mutant.failure);
  }
  std::string text;
  for (const auto& [lacking, mutants] : mutants_by_case) {
    text += "  The cell lacks this case:\n" + indented_line(4, lacking) +
            "  which shows that these mutants are wrong, though they pass now:\n" + mutants;
  }
  if (text.empty()) return text;
  return text + indented_line(2, fmt::format("Add each case to {}. If the task rules one out, say "
                                             "so there under `ranges`.",
                                             shown_path(cell.spec)));
}

std::string survivors_text(const Cell& cell, const mutation::Analysis& analysis) {
  std::map<std::string, std::string> mutants_by_reason;
  for (const MutantResult& mutant : analysis.mutants) {
    if (mutant.fate == Fate::survived)
      mutants_by_reason[mutant.reason] += indented_line(4, mutation::survivor_item(mutant.name));
  }
  const std::string record = shown_path(cell.survivors);
  std::string text;
  for (const auto& [reason, mutants] : mutants_by_reason) {
    const std::string heading =
        reason.empty() ? "Not explained: add a case that fails them, or a reason to " + record
                       : "Harmless: " + reason;
    text += indented_line(2, heading) + mutants;
  }
  if (!analysis.outdated.empty())
    text += indented_line(2, "No longer survivors: remove them from " + record);
  for (const std::string& name : analysis.outdated)
    text += indented_line(4, mutation::survivor_item(name));
  return text;
}

}  // namespace

std::string mutants_text(const Cell& cell, const mutation::Analysis& analysis, std::size_t id_width,
                         const Style& style) {
  const std::size_t missed = analysis.count(Fate::missed);
  return fmt::format(
             "{}{}  {}: {} killed, {} equivalent, {} survived, {} missed\n",
             padded(cell.id, id_width + 2),
             missed == 0 ? style.paint(Colour::good, "STRONG") : style.paint(Colour::bad, "WEAK"),
             counted(analysis.mutants.size() - analysis.count(Fate::not_compiled), "mutant"),
             analysis.count(Fate::killed), analysis.count(Fate::equivalent),
             analysis.count(Fate::survived), missed) +
         lacking_cases_text(cell, analysis) + survivors_text(cell, analysis);
}

}  // namespace workbook::cli
