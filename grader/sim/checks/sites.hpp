// Numbers the source lines of all loaded code, so that shadow memory can name them.
#pragma once

#include <deque>
#include <map>

#include "device/finding.hpp"
#include "sim/checks/accessor.hpp"

namespace workbook::sim {

/// Site 0 is no line: a copy, or a toolkit's own code.
class Sites {
 public:
  Site site_of(const SourceLine& line) {
    if (line.line == 0 || lines_.size() > kSiteLineMask) return 0;
    const auto [known, added] = numbers_.try_emplace(line, lines_.size());
    if (added) lines_.push_back(line);
    return known->second;
  }
  const SourceLine& line_of(Site site) const { return lines_[site & kSiteLineMask]; }

 private:
  std::deque<SourceLine> lines_{SourceLine{}};
  std::map<SourceLine, Site> numbers_;
};

}  // namespace workbook::sim
