#include "page/steps_data.hpp"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "device/finding_json.hpp"
#include "page/page_data.hpp"

namespace workbook::page {
namespace {

using StepsJson = nlohmann::ordered_json;

/// Each text is written once, and named by its index.
class TextTable {
 public:
  std::size_t index_of(const std::string& text) {
    constexpr std::size_t kLongestText = 1000, kBytesOfAnIndex = 5;
    const auto [known, added] = indices_.try_emplace(text, texts.size());
    if (added) bytes += texts.emplace_back(shortened(text, kLongestText)).size() + 3;
    bytes += kBytesOfAnIndex;
    return known->second;
  }

  std::vector<std::string> texts;
  std::size_t bytes = 0;  ///< Of the texts and of all uses.

 private:
  std::map<std::string, std::size_t> indices_;
};

/// Its file, line, function and depth, and then each variable's name, text and whether it changed.
std::vector<std::size_t> packed_step(const debug::TraceStep& step, TextTable& table) {
  std::vector<std::size_t> packed = {table.index_of(step.where.file),
                                     static_cast<std::size_t>(step.where.line),
                                     table.index_of(step.function), step.depth};
  for (std::size_t i = 0; i < step.variables.size(); ++i) {
    const SourceValue& value = step.variables[i]->value;
    packed.insert(packed.end(), {table.index_of(value.name), table.index_of(value_text(value)),
                                 step.changed[i] ? 1U : 0U});
  }
  return packed;
}

StepsJson packed_barrier(const debug::BarrierContents& barrier, std::size_t first_step,
                         TextTable& table) {
  StepsJson arrays = StepsJson::array();
  for (const debug::SharedContents& array : barrier.arrays) {
    std::vector<std::size_t> elements;
    elements.reserve(array.elements.size());
    for (const SourceValue& element : array.elements)
      elements.push_back(table.index_of(value_text(element)));
    arrays.push_back({{"name", table.index_of(array.name)},
                      {"length", array.length},
                      {"row_length", array.row_length},
                      {"elements", elements}});
  }
  return {{"step", barrier.step - first_step}, {"arrays", arrays}};
}

StepsJson thread_data(const debug::ThreadTrace& trace, std::size_t room) {
  constexpr std::size_t kBytesOfAStep = 200;
  const std::size_t centre = trace.finding_step.value_or(0);
  const std::size_t first = centre - std::min(centre, room / 4 / kBytesOfAStep);
  TextTable table;
  StepsJson steps = StepsJson::array(), barriers = StepsJson::array();
  std::size_t end = first;
  while (end < trace.steps.size() && table.bytes < (trace.barriers.empty() ? room : room / 2))
    steps.push_back(packed_step(trace.steps[end++], table));
  std::size_t kept_until = 0;
  for (const debug::BarrierContents& barrier : trace.barriers) {
    if (barrier.step >= end || table.bytes >= room) break;
    if (barrier.step >= first) barriers.push_back(packed_barrier(barrier, first, table));
    ++kept_until;
  }
  const bool shows_finding = trace.finding_step && centre < end;
  return {{"kernel", table.index_of(trace.kernel)},
          {"launch", trace.launch},
          {"grid", trace.grid},
          {"block", trace.block},
          {"position", {{"block_idx", trace.thread.block}, {"thread_idx", trace.thread.thread}}},
          {"first_step", first},
          {"is_whole",
           end == trace.steps.size() && trace.ending == debug::ThreadTrace::Ending::returned},
          {"finding_step", shows_finding ? StepsJson(centre - first) : StepsJson()},
          {"more_barriers", trace.barriers.empty() ? 0 : trace.barrier_count - kept_until},
          {"steps", steps},
          {"barriers", barriers},
          {"texts", table.texts}};
}

}  // namespace

StepsJson steps_data(const std::vector<debug::ThreadTrace>& traces, std::size_t room) {
  StepsJson list = StepsJson::array();
  for (const debug::ThreadTrace& trace : traces) {
    StepsJson data = thread_data(trace, room / traces.size());
    if (!data["steps"].empty()) list.push_back(std::move(data));
  }
  return list;
}

}  // namespace workbook::page
