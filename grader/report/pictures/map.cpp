// An image or a matrix as a map, and a volume as slices.
#include <fmt/core.h>

#include <algorithm>

#include "report/pictures/array_picture.hpp"
#include "report/terminal/layout.hpp"

namespace workbook::pictures {
namespace {

constexpr std::uint64_t kExactRows = 20;
constexpr std::uint64_t kMapRows = 10;
constexpr std::uint64_t kSliceColumns = 18;
constexpr std::uint64_t kZoomRows = 6;
constexpr std::uint64_t kZoomColumns = 24;

/// A rectangle of one slice, with `across` by `down` elements to a glyph.
struct View {
  std::uint64_t left = 0, top = 0, columns = 0, rows = 0;
  std::uint64_t across = 1, down = 1;
  std::uint64_t slice = 0;

  bool exact() const { return across * down == 1; }
};

/// With those that strays add past the end.
std::uint64_t rows_of(const ArrayPicture& picture) {
  return picture.shape.z > 1 ? picture.shape.y : ceil_div(picture.glyphs.size(), picture.shape.x);
}

View whole_view(const ArrayPicture& picture, std::uint64_t most_columns, std::uint64_t most_rows) {
  View view{.across = scale_to_fit(picture.shape.x, most_columns),
            .down = scale_to_fit(rows_of(picture), most_rows)};
  view.columns = ceil_div(picture.shape.x, view.across);
  view.rows = ceil_div(rows_of(picture), view.down);
  return view;
}

std::vector<Glyph> marks_in_row(const ArrayPicture& picture, const View& view, std::uint64_t row) {
  std::vector<Glyph> glyphs(view.columns);
  const std::uint64_t top = view.top + row * view.down;
  const std::uint64_t right =
      std::min<std::uint64_t>(view.left + view.columns * view.across, picture.shape.x);
  for (std::uint64_t y = top; y < std::min(top + view.down, rows_of(picture)); ++y) {
    const std::uint64_t start = (view.slice * picture.shape.y + y) * picture.shape.x;
    for (std::uint64_t x = view.left; x < right; ++x) {
      Glyph& glyph = glyphs[(x - view.left) / view.across];
      glyph = std::max(glyph, picture.at(start + x));
    }
  }
  return glyphs;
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

/// Views of one size side by side, each glyph `width` columns wide.
std::string draw_views(const ArrayPicture& picture, const std::vector<View>& views,
                       std::size_t width, const Style& style) {
  const View& first = views.front();
  const std::size_t pitch = std::max<std::size_t>(first.columns * width + 4, 9);
  const auto side_by_side = [&](auto&& draw) {
    std::string line;
    for (std::size_t i = 0; i < views.size(); ++i) line = padded(line, i * pitch) + draw(views[i]);
    return line;
  };
  std::string text;
  if (picture.shape.z > 1) {
    text += labelled(
        "", side_by_side([](const View& view) { return fmt::format("z = {}", view.slice); }),
        style);
  }
  const std::string ruler =
      side_by_side([&](const View& view) { return column_ruler(view, width); });
  text += labelled("y \\ x", style.paint(Colour::faint, ruler), style);
  for (std::uint64_t row = 0; row < first.rows; ++row) {
    const std::string line = side_by_side([&](const View& view) {
      return draw_glyphs(marks_in_row(picture, view, row), width, style);
    });
    text += labelled(std::to_string(first.top + row * first.down), line, style);
  }
  return text;
}

std::string scale_words(const View& view) {
  return view.exact() ? "" : fmt::format(", {}×{} to a mark", view.across, view.down);
}

std::size_t room_for_glyphs(const Style& style) {
  return static_cast<std::size_t>(std::min(style.width, Style{}.width)) - kGutter - 3;
}

std::string draw_zoom(const ArrayPicture& picture, const Style& style) {
  const std::optional<std::size_t> focus = picture.focus();
  if (!focus) return "";
  const std::uint64_t x = *focus % picture.shape.x;
  const std::uint64_t y = *focus / picture.shape.x % rows_of(picture);
  View view{.columns = std::min<std::uint64_t>(
                {kZoomColumns, picture.shape.x, room_for_glyphs(style) / 2}),
            .rows = std::min(kZoomRows, rows_of(picture)),
            .slice = *focus / picture.shape.x / rows_of(picture)};
  view.left = window_start(x, view.columns, picture.shape.x);
  view.top = window_start(y, view.rows, rows_of(picture));
  return caption(fmt::format("zoom on x = {}, y = {}:", x, y), style) +
         draw_views(picture, {view}, 2, style);
}

/// One glyph for each slice, or for each few.
std::string draw_depth(const ArrayPicture& picture, std::uint64_t slices, const Style& style) {
  const std::uint64_t area = std::uint64_t{picture.shape.x} * picture.shape.y;
  const std::uint64_t scale = scale_to_fit(slices, room_for_glyphs(style));
  const View view{.columns = ceil_div(slices, scale), .across = scale};
  std::vector<Glyph> glyphs(view.columns);
  for (std::size_t i = 0; i < picture.glyphs.size(); ++i) {
    glyphs[i / area / scale] = std::max(glyphs[i / area / scale], picture.glyphs[i]);
  }
  const std::size_t width = view.columns * 2 <= room_for_glyphs(style) ? 2 : 1;
  return labelled("z", style.paint(Colour::faint, column_ruler(view, width)), style) +
         labelled("slices", draw_glyphs(glyphs, width, style), style);
}

}  // namespace

std::string draw_map(const ArrayPicture& picture, const Style& style) {
  const std::size_t room = room_for_glyphs(style);
  // One larger picture is easier to read than a small one and its zoom.
  View view = whole_view(picture, room, kExactRows);
  if (!view.exact()) view = whole_view(picture, room, kMapRows);
  const std::size_t width = view.columns * 2 <= room ? 2 : 1;
  return caption(fmt::format("{}: {} of {}{}", picture.name, counted(picture.shape.y, "row"),
                             picture.shape.x, scale_words(view)),
                 style) +
         draw_views(picture, {view}, width, style) +
         (view.exact() ? "" : draw_zoom(picture, style));
}

std::string draw_slices(const ArrayPicture& picture, const Style& style) {
  const std::uint64_t area = std::uint64_t{picture.shape.x} * picture.shape.y;
  const std::uint64_t slices = ceil_div(picture.glyphs.size(), area);
  View view = whole_view(picture, kSliceColumns, kExactRows);
  if (!view.exact()) view = whole_view(picture, kSliceColumns, kMapRows);
  const std::size_t width = view.columns <= 9 ? 2 : 1;
  const std::uint64_t fitting =
      (room_for_glyphs(style) + 4) / std::max<std::uint64_t>(view.columns * width + 4, 9);
  const std::uint64_t shown = std::clamp<std::uint64_t>(fitting, 1, slices);
  const std::uint64_t first = window_start(picture.focus().value_or(0) / area, shown, slices);
  std::vector<View> views;
  for (view.slice = first; view.slice < first + shown; ++view.slice) views.push_back(view);
  return caption(
             fmt::format("{}: {} of {} of {}{}", picture.name, counted(picture.shape.z, "slice"),
                         counted(picture.shape.y, "row"), picture.shape.x, scale_words(view)),
             style) +
         (shown < slices ? draw_depth(picture, slices, style) : "") +
         draw_views(picture, views, width, style) + (view.exact() ? "" : draw_zoom(picture, style));
}

}  // namespace workbook::pictures
