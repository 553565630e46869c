#include "runtime/server/call_sites.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runtime/server/allocation_name.hpp"

namespace workbook::runtime {

int CallSites::number(const Stack& stack) {
  constexpr std::size_t kMostSites = 1 << 15;
  Frames frames(stack.frames, stack.frames + std::min<std::size_t>(stack.depth, kMaxFrames));
  if (stacks_.size() >= kMostSites && !numbers_.contains(frames)) frames.clear();
  const auto [entry, added] = numbers_.try_emplace(std::move(frames), stacks_.size() + 1);
  if (added) stacks_.push_back(&entry->first);
  return entry->second;
}

std::vector<SourceLine> CallSites::lines(int call) const {
  std::vector<SourceLine> all;
  if (call < 1 || static_cast<std::size_t>(call) > stacks_.size()) return all;
  for (const std::uint32_t frame : *stacks_[call - 1]) {
    for (SourceLine& line : table_.lines_at(frame)) all.push_back(std::move(line));
  }
  return all;
}

std::vector<std::string> CallSites::statements(int call) const {
  std::vector<std::string> texts;
  for (const SourceLine& line : lines(call)) texts.push_back(table_.statement_at(line));
  return texts;
}

const std::string& CallSites::allocation_name(int call) {
  const auto [entry, added] = allocation_names_.try_emplace(call, "buffer");
  if (const std::vector<SourceLine> own = added ? lines(call) : std::vector<SourceLine>();
      !own.empty()) {
    if (const auto name = runtime::allocation_name(statements(call))) {
      entry->second = *name;
    } else {
      entry->second = fmt::format("buffer_of_line_{}", own.front().line);
      const int count = ++unnamed_on_line_[own.front().line];
      if (count > 1) entry->second += fmt::format("_{}", count);
    }
  }
  return entry->second;
}

std::vector<Finding> CallSites::with_source_lines(std::vector<Finding> findings,
                                                  const SourceLine& fallback) const {
  std::vector<Finding> grouped;
  for (Finding& finding : findings) {
    for (SourceLine* line : {&finding.where, &finding.other}) {
      if (line->file != kHostCallFile) continue;
      const std::vector<SourceLine> own = lines(line->line);
      *line = own.empty() ? SourceLine{} : own.front();
    }
    if (finding.where.line == 0 && finding.other.line != 0) std::swap(finding.where, finding.other);
    if (finding.where.line == 0) finding.where = fallback;
    add_finding(grouped, std::move(finding));
  }
  return grouped;
}

}  // namespace workbook::runtime
