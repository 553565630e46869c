#include "report/pictures/output_picture.hpp"

#include <algorithm>
#include <set>

#include "report/pictures/array_picture.hpp"

namespace workbook {
namespace {

using pictures::Glyph;

Glyph glyph_of(ElementState state) {
  switch (state) {
    case ElementState::right:
      return Glyph::right;
    case ElementState::wrong:
      return Glyph::wrong;
    case ElementState::never_written:
      return Glyph::never_written;
    case ElementState::written_twice:
      return Glyph::written_twice;
    case ElementState::padding:
      return Glyph::padding;
    case ElementState::padding_changed:
      return Glyph::padding_changed;
  }
  return Glyph::nothing;
}

/// Writers are numbered within their launch, so they can be named only if all launches are alike.
bool all_one_shape(const std::vector<LaunchRecord>& launches) {
  return !launches.empty() && launches[0].block.count() > 0 &&
         std::all_of(launches.begin(), launches.end(),
                     [&](const LaunchRecord& launch) { return launch.block == launches[0].block; });
}

/// Adds the strays that lie near the end. Returns how many places outside were written in all.
std::uint64_t add_strays(pictures::ArrayPicture& picture, const OutputMap& output) {
  const auto size = static_cast<std::int64_t>(output.states.size());
  const std::int64_t reach = size + std::max<std::int64_t>(size, kMaxThreadsPerBlock);
  std::set<std::int64_t> places;
  for (const auto& stray : output.strays) {
    places.insert(stray.index);
    if (stray.index < size || stray.index >= reach) continue;
    picture.glyphs.resize(std::max<std::size_t>(picture.glyphs.size(), stray.index + 1));
    picture.glyphs[stray.index] = Glyph::past_the_end;
    if (picture.writers.empty()) continue;
    picture.writers.resize(picture.glyphs.size(), -1);
    picture.writers[stray.index] = stray.writer;
  }
  return places.size();
}

}  // namespace

bool shows_trouble(const OutputMap& output) {
  return !output.strays.empty() ||
         std::any_of(output.states.begin(), output.states.end(),
                     [](ElementState state) { return is_trouble(glyph_of(state)); });
}

std::string draw_output(const OutputMap& output, const std::vector<LaunchRecord>& launches,
                        const Style& style) {
  if (output.states.empty() || output.states.size() != output.shape.count()) return "";
  pictures::ArrayPicture picture{.name = output.name, .shape = output.shape};
  picture.glyphs.resize(output.states.size());
  std::transform(output.states.begin(), output.states.end(), picture.glyphs.begin(), glyph_of);
  if (all_one_shape(launches) && output.writers.size() == output.states.size()) {
    picture.writers = output.writers;
    picture.block = launches[0].block;
  }
  const std::uint64_t strays = add_strays(picture, output);
  const auto draw = picture.shape.z > 1   ? pictures::draw_slices
                    : picture.shape.y > 1 ? pictures::draw_map
                                          : pictures::draw_strip;
  return draw(picture, style) + draw_legend(picture, strays, style);
}

}  // namespace workbook
