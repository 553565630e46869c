// A one-dimensional array as a strip, under the blocks and threads that wrote it.
#include <fmt/core.h>

#include <algorithm>

#include "report/pictures/plot.hpp"
#include "report/terminal/layout.hpp"

namespace workbook::pictures {
namespace {

constexpr std::int64_t kNoWriter = -1;
constexpr std::int64_t kManyWriters = -2;

std::int64_t writer_of(const Plot& plot, std::uint64_t index) {
  if (index >= plot.writers.size()) return kNoWriter;
  return plot.marks[index] == Mark::written_twice ? kManyWriters : plot.writers[index];
}

/// The one block that wrote within `count` elements from `first`.
std::int64_t block_of(const Plot& plot, std::uint64_t first, std::uint64_t count) {
  std::int64_t found = kNoWriter;
  for (std::uint64_t index = first; index < first + count; ++index) {
    const std::int64_t writer = writer_of(plot, index);
    if (writer == kNoWriter) continue;
    const auto block = writer / static_cast<std::int64_t>(plot.block.count());
    if (writer == kManyWriters || (found != kNoWriter && found != block)) return kManyWriters;
    found = block;
  }
  return found;
}

/// Brackets over the runs of marks that one block wrote, each mark being `width` columns.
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
      line += number + style.paint(Ink::faint, repeated(style.glyph("─", "-"), bar)) + " ";
    }
    run = end;
  }
  return line;
}

std::string whole_strip(const Plot& plot, std::size_t room, const Style& style) {
  const std::uint64_t scale = scale_to_fit(plot.marks.size(), room);
  const std::size_t count = ceil_div(plot.marks.size(), scale);
  std::vector<Mark> marks(count);
  std::vector<std::int64_t> blocks(count);
  for (std::size_t i = 0; i < plot.marks.size(); ++i) {
    marks[i / scale] = std::max(marks[i / scale], plot.marks[i]);
  }
  for (std::size_t i = 0; i < count; ++i) blocks[i] = block_of(plot, i * scale, scale);
  Ruler indices(room);
  for (std::size_t i = 0; i<count; i += count> 32 ? 16 : 8) {
    indices.label(i, std::to_string(i * scale));
  }
  return caption(fmt::format("{}: {}{}", plot.name, counted(plot.shape.x, "element"),
                             scale == 1 ? "" : fmt::format(", {} to a mark", scale)),
                 style) +
         labelled("block", block_brackets(blocks, 1, style), style) +
         labelled("", draw_marks(marks, 1, style), style) +
         labelled("index", style.paint(Ink::faint, indices.line()), style);
}

std::string close_strip(const Plot& plot, std::uint64_t first, std::size_t count, std::size_t width,
                        const Style& style) {
  std::vector<std::int64_t> blocks;
  std::string threads;
  std::string marks;
  Ruler indices(static_cast<std::size_t>(style.width) - kGutter);
  if (const auto focus = plot.focus(); focus && *focus >= first && *focus < first + count) {
    indices.label((*focus - first) * width, std::to_string(*focus));
  }
  for (std::uint64_t index = first; index < first + count; ++index) {
    const std::int64_t writer = writer_of(plot, index);
    blocks.push_back(block_of(plot, index, 1));
    const std::string nobody_or_many = writer == kManyWriters ? "*" : "";
    threads +=
        padded(writer < 0 ? nobody_or_many : std::to_string(writer % plot.block.count()), width);
    marks += draw_mark(plot.at(index), width - 1, style) + " ";
    indices.label((index - first) * width, std::to_string(index));
  }
  return labelled("block", block_brackets(blocks, width, style), style) +
         labelled("thread", threads, style) + labelled("", marks, style) +
         labelled("index", style.paint(Ink::faint, indices.line()), style);
}

}  // namespace

std::string draw_strip(const Plot& plot, const Style& style) {
  const std::size_t room = static_cast<std::size_t>(std::min(style.width, Style{}.width)) - kGutter;
  const std::size_t size = plot.marks.size();
  const std::size_t digits =
      std::to_string(std::max<std::uint64_t>({size, plot.block.count(), 11}) - 1).size();
  const std::size_t width = std::min<std::size_t>(digits, 4) + 1;
  const std::size_t shown = room / width;
  if (size <= shown) {
    return caption(fmt::format("{}: {}", plot.name, counted(plot.shape.x, "element")), style) +
           close_strip(plot, 0, size, width, style);
  }
  const std::uint64_t first = window_start(plot.focus().value_or(0), shown, size);
  return whole_strip(plot, room, style) +
         caption(fmt::format("zoom on {} to {}:", first, first + shown - 1), style) +
         close_strip(plot, first, shown, width, style);
}

}  // namespace workbook::pictures
