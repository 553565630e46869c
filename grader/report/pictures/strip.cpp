// A one-dimensional array as a strip, under the blocks and threads that wrote it.
#include <fmt/core.h>

#include <algorithm>

#include "report/pictures/array_picture.hpp"
#include "report/terminal/layout.hpp"

namespace workbook::pictures {
namespace {

constexpr std::int64_t kNoWriter = -1;
constexpr std::int64_t kManyWriters = -2;

std::int64_t writer_of(const ArrayPicture& picture, std::uint64_t index) {
  if (index >= picture.writers.size()) return kNoWriter;
  return picture.glyphs[index] == Glyph::written_twice ? kManyWriters : picture.writers[index];
}

/// The one block that wrote within `count` elements from `first`.
std::int64_t block_of(const ArrayPicture& picture, std::uint64_t first, std::uint64_t count) {
  std::int64_t found = kNoWriter;
  for (std::uint64_t index = first; index < first + count; ++index) {
    const std::int64_t writer = writer_of(picture, index);
    if (writer == kNoWriter) continue;
    const auto block = writer / static_cast<std::int64_t>(picture.block.count());
    if (writer == kManyWriters || (found != kNoWriter && found != block)) return kManyWriters;
    found = block;
  }
  return found;
}

/// Brackets over the runs of glyphs that one block wrote, each glyph being `width` columns.
std::string block_brackets(const std::vector<std::int64_t>& blocks, std::size_t width,
                           const Style& style) {
  std::string line;
  for (auto run = blocks.begin(); run != blocks.end();) {
    const auto end = std::find_if(run, blocks.end(), [&](auto block) { return block != *run; });
    const std::size_t columns = width * (end - run);
    const std::string number = *run == kManyWriters ? "" : std::to_string(*run);
    if (*run == kNoWriter || number.empty() || number.size() >= columns) {
      line += std::string(columns, ' ');
    } else {
      const std::size_t bar = columns - number.size() - 1;
      line += number + style.paint(Colour::faint, repeated(style.glyph("─", "-"), bar)) + " ";
    }
    run = end;
  }
  return line;
}

std::string whole_strip(const ArrayPicture& picture, std::size_t room, const Style& style) {
  const std::uint64_t scale = scale_to_fit(picture.glyphs.size(), room);
  const std::size_t count = ceil_div(picture.glyphs.size(), scale);
  std::vector<Glyph> glyphs(count);
  std::vector<std::int64_t> blocks(count);
  for (std::size_t i = 0; i < picture.glyphs.size(); ++i) {
    glyphs[i / scale] = std::max(glyphs[i / scale], picture.glyphs[i]);
  }
  for (std::size_t i = 0; i < count; ++i) blocks[i] = block_of(picture, i * scale, scale);
  Ruler indices(room);
  for (std::size_t i = 0; i<count; i += count> 32 ? 16 : 8) {
    indices.label(i, std::to_string(i * scale));
  }
  return caption(fmt::format("{}: {}{}", picture.name, counted(picture.shape.x, "element"),
                             scale == 1 ? "" : fmt::format(", {} to a mark", scale)),
                 style) +
         labelled("block", block_brackets(blocks, 1, style), style) +
         labelled("", draw_glyphs(glyphs, 1, style), style) +
         labelled("index", style.paint(Colour::faint, indices.line()), style);
}

std::string close_strip(const ArrayPicture& picture, std::uint64_t first, std::size_t count,
                        std::size_t width, const Style& style) {
  std::vector<std::int64_t> blocks;
  std::string threads;
  std::string glyphs;
  Ruler indices(static_cast<std::size_t>(style.width) - kGutter);
  if (const auto focus = picture.focus(); focus && *focus >= first && *focus < first + count) {
    indices.label((*focus - first) * width, std::to_string(*focus));
  }
  for (std::uint64_t index = first; index < first + count; ++index) {
    const std::int64_t writer = writer_of(picture, index);
    blocks.push_back(block_of(picture, index, 1));
    const std::string nobody_or_many = writer == kManyWriters ? "*" : "";
    threads +=
        padded(writer < 0 ? nobody_or_many : std::to_string(writer % picture.block.count()), width);
    glyphs += draw_glyph(picture.at(index), width - 1, style) + " ";
    indices.label((index - first) * width, std::to_string(index));
  }
  return labelled("block", block_brackets(blocks, width, style), style) +
         labelled("thread", threads, style) + labelled("", glyphs, style) +
         labelled("index", style.paint(Colour::faint, indices.line()), style);
}

}  // namespace

std::string draw_strip(const ArrayPicture& picture, const Style& style) {
  const std::size_t room = static_cast<std::size_t>(std::min(style.width, Style{}.width)) - kGutter;
  const std::size_t size = picture.glyphs.size();
  const std::size_t digits =
      std::to_string(std::max<std::uint64_t>({size, picture.block.count(), 11}) - 1).size();
  const std::size_t width = std::min<std::size_t>(digits, 4) + 1;
  const std::size_t shown = room / width;
  if (size <= shown) {
    return caption(fmt::format("{}: {}", picture.name, counted(picture.shape.x, "element")),
                   style) +
           close_strip(picture, 0, size, width, style);
  }
  const std::uint64_t first = window_start(picture.focus().value_or(0), shown, size);
  return whole_strip(picture, room, style) +
         caption(fmt::format("zoom on {} to {}:", first, first + shown - 1), style) +
         close_strip(picture, first, shown, width, style);
}

}  // namespace workbook::pictures
