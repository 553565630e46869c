#include "grading/parts.hpp"

#include <algorithm>
#include <tuple>

namespace workbook {
namespace {

std::string part_name(const Cell& entry, const std::string& name) {
  return entry.entry_label.empty() ? name : entry.entry_label + ": " + name;
}

void add_parts(const GradedEntry& entry, bool one_case, std::vector<Part>& parts) {
  const Cell& cell = *entry.cell;
  const CellResult& result = entry.result;
  const std::size_t first = parts.size();
  for (const Part& part : result.parts) parts.emplace_back(part).name = part_name(cell, part.name);
  if (result.parts.empty()) {
    parts.push_back({Part::Kind::entry, "cases", 0.0, cell.max_points - cell.time_points(),
                     "it does not compile"});
  }
  if (!cell.entry_label.empty()) parts[first].name = cell.entry_label;
  if (!cell.bench || one_case) return;
  const bool passed =
      !result.cases.empty() && std::ranges::all_of(result.cases, [](const CaseResult& each) {
        return each.verdict == Verdict::pass;
      });
  for (const TimeMark& mark : cell.bench->marks) {
    parts.push_back(
        {Part::Kind::time, part_name(cell, mark.name), passed ? std::nullopt : std::optional(0.0),
         mark.points,
         passed ? "it is timed on a GPU" : "only an answer that passes every case is timed"});
  }
}

Verdict joint_verdict(const std::vector<GradedEntry>& entries) {
  Verdict verdict = entries.front().result.verdict;
  for (const GradedEntry& entry : entries) {
    if (entry.result.verdict == Verdict::unsupported) return Verdict::unsupported;
    if (entry.result.verdict != verdict) verdict = Verdict::fail;
  }
  return verdict;
}

/// The least is the one to show.
auto showing_rank(const CellResult& result) {
  const CaseResult* shown = result.reported_case ? &result.cases[*result.reported_case] : nullptr;
  return std::tuple(shown == nullptr, result.verdict == Verdict::pass,
                    shown != nullptr && shown->hidden);
}

}  // namespace

void join_entries(std::vector<GradedEntry> entries, bool one_case, CellResult& whole) {
  whole.verdict = joint_verdict(entries);
  const GradedEntry* shown = &*std::ranges::min_element(
      entries, {}, [](const GradedEntry& entry) { return showing_rank(entry.result); });
  std::vector<Finding> findings;
  for (GradedEntry& entry : entries) {
    CellResult& result = entry.result;
    add_parts(entry, one_case, whole.parts);
    whole.points += result.points;
    // Each entry is compiled from the same files.
    const std::vector<Finding> earlier = findings;
    std::ranges::copy_if(
        result.findings, std::back_inserter(findings), [&](const Finding& finding) {
          return std::ranges::none_of(earlier, [&](const Finding& other) {
            return other.where == finding.where && other.message == finding.message;
          });
        });
    if (whole.diagnostics.empty()) whole.diagnostics = result.diagnostics;
    if (&entry == shown && result.reported_case)
      whole.reported_case = whole.cases.size() + *result.reported_case;
    for (CaseResult& each : result.cases) {
      if (&entry != shown) each.outputs.clear();
      whole.cases.push_back(std::move(each));
    }
  }
  whole.findings.insert(whole.findings.begin(), findings.begin(), findings.end());
  const bool waits =
      std::ranges::any_of(whole.parts, [](const Part& part) { return !part.points; });
  if (whole.verdict == Verdict::pass && !waits) whole.points = whole.max_points;
  if (whole.parts.size() == 1 || one_case || whole.verdict == Verdict::compile_error)
    whole.parts.clear();
}

}  // namespace workbook
