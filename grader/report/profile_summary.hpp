// What the terminal and the page both say of estimates: launches in groups, and the words for them.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "grading/result.hpp"

namespace workbook::report {

/// The launches of one kernel in one shape. It points into the launches that it was made from.
struct LaunchGroup {
  const LaunchRecord* slowest = nullptr;
  const Estimate* estimate = nullptr;  ///< Of the slowest.
  std::size_t launches = 0;
  double seconds = 0, least_seconds = 0;  ///< Of all together, and of the quickest.
};

struct LaunchSummary {
  /// The costliest, a few for each kernel, in the order of their first launches.
  std::vector<LaunchGroup> groups;
  std::size_t launches = 0, other_launches = 0;  ///< All, and those in no group here.
  double seconds = 0, other_seconds = 0;
};

/// Of those that have an estimate.
LaunchSummary summarise(const std::vector<LaunchRecord>& launches);

/// The visible case that did the most work among those with estimates; null if there is none.
const CaseResult* largest_estimated_case(const CellResult& cell);

/// As in "43.1 µs".
std::string duration_text(double seconds);
/// As in "H100".
std::string card_text(std::string_view card);
/// As in "n = 1024, radius = 2".
std::string variables_text(const std::vector<std::pair<std::string, double>>& variables);
/// As in "transpose<<<(8, 8), (32, 8)>>>".
std::string launch_text(const LaunchRecord& launch);
/// As in "2.40 times the model answer's time"; empty unless both have one.
std::string comparison_text(double seconds, double model_seconds);
/// The sentence on the launches that are in no group; empty if there are none.
std::string others_text(const LaunchSummary& summary);

std::string_view unit_text(Limit unit);
/// The units that are worth showing, the busiest first.
std::vector<Estimate::Use> main_uses(const Estimate& estimate);
std::vector<Estimate::Line> costliest_lines(const Estimate& estimate);

struct Fact {
  std::string label, text;
};
/// Its time, its limit, its occupancy and its registers.
std::vector<Fact> facts_of(const LaunchGroup& group);

/// Sources cut into lines.
class SourceLines {
 public:
  explicit SourceLines(const std::map<std::string, std::string>& texts);
  /// Without its indent; empty if there is no such line.
  std::string_view at(const SourceLine& where) const;

 private:
  std::map<std::string, std::vector<std::string>> lines_;
};

constexpr const char* kNoLineText = "code of libraries and of the compiler";

}  // namespace workbook::report
