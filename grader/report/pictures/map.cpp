// An image or a matrix as a map, and a volume as slices.
#include <fmt/core.h>

#include <algorithm>

#include "report/pictures/plot.hpp"
#include "report/terminal/layout.hpp"

namespace workbook::pictures {
namespace {

constexpr std::uint64_t kExactRows = 20;
constexpr std::uint64_t kMapRows = 10;
constexpr std::uint64_t kSliceColumns = 18;
constexpr std::uint64_t kZoomRows = 6;
constexpr std::uint64_t kZoomColumns = 24;

/// A rectangle of one slice, with `across` by `down` elements to a mark.
struct View {
  std::uint64_t left = 0, top = 0, columns = 0, rows = 0;
  std::uint64_t across = 1, down = 1;
  std::uint64_t slice = 0;

  bool exact() const { return across * down == 1; }
};

/// With those that strays add past the end.
std::uint64_t rows_of(const Plot& plot) {
  return plot.shape.z > 1 ? plot.shape.y : ceil_div(plot.marks.size(), plot.shape.x);
}

View whole_view(const Plot& plot, std::uint64_t most_columns, std::uint64_t most_rows) {
  View view{.across = scale_to_fit(plot.shape.x, most_columns),
            .down = scale_to_fit(rows_of(plot), most_rows)};
  view.columns = ceil_div(plot.shape.x, view.across);
  view.rows = ceil_div(rows_of(plot), view.down);
  return view;
}

std::vector<Mark> marks_in_row(const Plot& plot, const View& view, std::uint64_t row) {
  std::vector<Mark> marks(view.columns);
  const std::uint64_t top = view.top + row * view.down;
  const std::uint64_t right =
      std::min<std::uint64_t>(view.left + view.columns * view.across, plot.shape.x);
  for (std::uint64_t y = top; y < std::min(top + view.down, rows_of(plot)); ++y) {
    const std::uint64_t start = (view.slice * plot.shape.y + y) * plot.shape.x;
    for (std::uint64_t x = view.left; x < right; ++x) {
      Mark& mark = marks[(x - view.left) / view.across];
      mark = std::max(mark, plot.at(start + x));
    }
  }
  return marks;
}

std::string column_ruler(const View& view, std::size_t width) {
  Ruler ruler(view.columns * width + 3);
  const std::uint64_t step = width > 1 && view.columns <= 10 ? 1 : 8 / width;
  for (std::uint64_t column = 0; column < view.columns; ++column) {
    const std::uint64_t x = view.left + column * view.across;
    if (x / view.across % step == 0) ruler.label(column * width, std::to_string(x));
  }
  return ruler.line();
}

/// Views of one size side by side, each mark `width` columns wide.
std::string draw_views(const Plot& plot, const std::vector<View>& views, std::size_t width,
                       const Style& style) {
  const View& first = views.front();
  const std::size_t pitch = std::max<std::size_t>(first.columns * width + 4, 9);
  const auto side_by_side = [&](auto&& draw) {
    std::string line;
    for (std::size_t i = 0; i < views.size(); ++i) line = padded(line, i * pitch) + draw(views[i]);
    return line;
  };
  std::string text;
  if (plot.shape.z > 1) {
    text += labelled(
        "", side_by_side([](const View& view) { return fmt::format("z = {}", view.slice); }),
        style);
  }
  const std::string ruler =
      side_by_side([&](const View& view) { return column_ruler(view, width); });
  text += labelled("y \\ x", style.paint(Ink::faint, ruler), style);
  for (std::uint64_t row = 0; row < first.rows; ++row) {
    const std::string line = side_by_side(
        [&](const View& view) { return draw_marks(marks_in_row(plot, view, row), width, style); });
    text += labelled(std::to_string(first.top + row * first.down), line, style);
  }
  return text;
}

std::string scale_words(const View& view) {
  return view.exact() ? "" : fmt::format(", {}×{} to a mark", view.across, view.down);
}

std::size_t room_for_marks(const Style& style) {
  return static_cast<std::size_t>(std::min(style.width, Style{}.width)) - kGutter - 3;
}

std::string draw_zoom(const Plot& plot, const Style& style) {
  const std::optional<std::size_t> focus = plot.focus();
  if (!focus) return "";
  const std::uint64_t x = *focus % plot.shape.x;
  const std::uint64_t y = *focus / plot.shape.x % rows_of(plot);
  View view{
      .columns = std::min<std::uint64_t>({kZoomColumns, plot.shape.x, room_for_marks(style) / 2}),
      .rows = std::min(kZoomRows, rows_of(plot)),
      .slice = *focus / plot.shape.x / rows_of(plot)};
  view.left = window_start(x, view.columns, plot.shape.x);
  view.top = window_start(y, view.rows, rows_of(plot));
  return caption(fmt::format("zoom on x = {}, y = {}:", x, y), style) +
         draw_views(plot, {view}, 2, style);
}

/// One mark for each slice, or for each few.
std::string draw_depth(const Plot& plot, std::uint64_t slices, const Style& style) {
  const std::uint64_t area = std::uint64_t{plot.shape.x} * plot.shape.y;
  const std::uint64_t scale = scale_to_fit(slices, room_for_marks(style));
  const View view{.columns = ceil_div(slices, scale), .across = scale};
  std::vector<Mark> marks(view.columns);
  for (std::size_t i = 0; i < plot.marks.size(); ++i) {
    marks[i / area / scale] = std::max(marks[i / area / scale], plot.marks[i]);
  }
  const std::size_t width = view.columns * 2 <= room_for_marks(style) ? 2 : 1;
  return labelled("z", style.paint(Ink::faint, column_ruler(view, width)), style) +
         labelled("slices", draw_marks(marks, width, style), style);
}

}  // namespace

std::string draw_map(const Plot& plot, const Style& style) {
  const std::size_t room = room_for_marks(style);
  // One larger picture is easier to read than a small one and its zoom.
  View view = whole_view(plot, room, kExactRows);
  if (!view.exact()) view = whole_view(plot, room, kMapRows);
  const std::size_t width = view.columns * 2 <= room ? 2 : 1;
  return caption(fmt::format("{}: {} of {}{}", plot.name, counted(plot.shape.y, "row"),
                             plot.shape.x, scale_words(view)),
                 style) +
         draw_views(plot, {view}, width, style) + (view.exact() ? "" : draw_zoom(plot, style));
}

std::string draw_slices(const Plot& plot, const Style& style) {
  const std::uint64_t area = std::uint64_t{plot.shape.x} * plot.shape.y;
  const std::uint64_t slices = ceil_div(plot.marks.size(), area);
  View view = whole_view(plot, kSliceColumns, kExactRows);
  if (!view.exact()) view = whole_view(plot, kSliceColumns, kMapRows);
  const std::size_t width = view.columns <= 9 ? 2 : 1;
  const std::uint64_t fitting =
      (room_for_marks(style) + 4) / std::max<std::uint64_t>(view.columns * width + 4, 9);
  const std::uint64_t shown = std::clamp<std::uint64_t>(fitting, 1, slices);
  const std::uint64_t first = window_start(plot.focus().value_or(0) / area, shown, slices);
  std::vector<View> views;
  for (view.slice = first; view.slice < first + shown; ++view.slice) views.push_back(view);
  return caption(fmt::format("{}: {} of {} of {}{}", plot.name, counted(plot.shape.z, "slice"),
                             counted(plot.shape.y, "row"), plot.shape.x, scale_words(view)),
                 style) +
         (shown < slices ? draw_depth(plot, slices, style) : "") +
         draw_views(plot, views, width, style) + (view.exact() ? "" : draw_zoom(plot, style));
}

}  // namespace workbook::pictures
