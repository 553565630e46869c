#include "report/pictures/output_picture.hpp"

#include <algorithm>
#include <set>

#include "report/pictures/plot.hpp"

namespace workbook {
namespace {

using pictures::Mark;

Mark mark_of(ElementState state) {
  switch (state) {
    case ElementState::right:
      return Mark::right;
    case ElementState::wrong:
      return Mark::wrong;
    case ElementState::never_written:
      return Mark::never_written;
    case ElementState::written_twice:
      return Mark::written_twice;
    case ElementState::padding:
      return Mark::padding;
    case ElementState::padding_changed:
      return Mark::padding_changed;
  }
  return Mark::nothing;
}

/// Writers are numbered within their launch, so they can be named only if all launches are alike.
bool all_one_shape(const std::vector<LaunchRecord>& launches) {
  return !launches.empty() && launches[0].block.count() > 0 &&
         std::all_of(launches.begin(), launches.end(),
                     [&](const LaunchRecord& launch) { return launch.block == launches[0].block; });
}

/// Adds the strays that lie near the end. Returns how many places outside were written in all.
std::uint64_t add_strays(pictures::Plot& plot, const OutputMap& output) {
  const auto size = static_cast<std::int64_t>(output.states.size());
  const std::int64_t reach = size + std::max<std::int64_t>(size, kMaxThreadsPerBlock);
  std::set<std::int64_t> places;
  for (const auto& stray : output.strays) {
    places.insert(stray.index);
    if (stray.index < size || stray.index >= reach) continue;
    plot.marks.resize(std::max<std::size_t>(plot.marks.size(), stray.index + 1));
    plot.marks[stray.index] = Mark::past_the_end;
    if (plot.writers.empty()) continue;
    plot.writers.resize(plot.marks.size(), -1);
    plot.writers[stray.index] = stray.writer;
  }
  return places.size();
}

}  // namespace

bool shows_trouble(const OutputMap& output) {
  return !output.strays.empty() ||
         std::any_of(output.states.begin(), output.states.end(),
                     [](ElementState state) { return is_trouble(mark_of(state)); });
}

std::string draw_output(const OutputMap& output, const std::vector<LaunchRecord>& launches,
                        const Style& style) {
  if (output.states.empty() || output.states.size() != output.shape.count()) return "";
  pictures::Plot plot{.name = output.name, .shape = output.shape};
  plot.marks.resize(output.states.size());
  std::transform(output.states.begin(), output.states.end(), plot.marks.begin(), mark_of);
  if (all_one_shape(launches) && output.writers.size() == output.states.size()) {
    plot.writers = output.writers;
    plot.block = launches[0].block;
  }
  const std::uint64_t strays = add_strays(plot, output);
  const auto draw = plot.shape.z > 1   ? pictures::draw_slices
                    : plot.shape.y > 1 ? pictures::draw_map
                                       : pictures::draw_strip;
  return draw(plot, style) + draw_legend(plot, strays, style);
}

}  // namespace workbook
