#include "report/pictures/launch_picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "report/pictures/array_picture.hpp"
#include "report/terminal/layout.hpp"

namespace workbook {
namespace {

using pictures::caption;
using pictures::ceil_div;
using pictures::labelled;

enum class Use { busy, partly, idle, wasted, picked };

struct UseLook {
  std::string_view fancy, ascii;
  Colour colour;
  std::string_view meaning;
};

constexpr std::array<UseLook, 5> kUseLooks = {{
    {"▇", "#", Colour::good, "busy"},
    {"▒", "%", Colour::warning, "partly idle"},
    {"·", ".", Colour::warning, "idle"},
    {"x", "x", Colour::bad, "wasted lane"},
    {"@", "@", Colour::accent, "asked about"},
}};

/// Up to `room` of the numbers below `count`: the first, the last and `wanted`, then others.
std::set<std::uint64_t> sample_of(std::uint64_t count, std::uint64_t room, std::uint64_t wanted) {
  std::set<std::uint64_t> sample = {0, count - 1, std::min(wanted, count - 1)};
  for (std::uint64_t i = 1; i < count && sample.size() < room; ++i) sample.insert(i);
  return sample;
}

std::string row_name(const char* noun, std::uint64_t number) {
  const std::string name = fmt::format("{} {}", noun, number);
  return name.size() + 2 <= pictures::kGutter ? name : std::to_string(number);
}

class LaunchPicture {
 public:
  LaunchPicture(const LaunchPlan& plan, const std::optional<Pick>& pick, const Style& style)
      : plan_(plan),
        pick_(pick),
        style_(style),
        room_(std::min(style.width, Style{}.width) - pictures::kGutter) {}

  std::string draw() {
    std::string text;
    if (plan_.dimensions > 1) {
      text = grid_of_blocks();
      text += threads_of_block();
    } else if (plan_.needs_loop()) {
      text = rounds_of_loop();
    } else {
      text = row_of_blocks();
      if (plan_.block_threads() > kWarpSize || plan_.block_wasted_lanes() > 0)
        text += warps_of_block();
    }
    return text + legend();
  }

 private:
  std::string glyph(Use use, std::size_t width = 1) {
    const UseLook& look = kUseLooks.at(static_cast<std::size_t>(use));
    used_.insert(use);
    return style_.paint(look.colour, repeated(style_.glyph(look.fancy, look.ascii), width));
  }

  std::string legend() {
    std::vector<std::string> entries;
    entries.reserve(used_.size());
    for (const Use use : used_) {
      entries.push_back(
          fmt::format("{} {}", glyph(use), kUseLooks.at(static_cast<std::size_t>(use)).meaning));
    }
    return pictures::legend_lines(entries, style_);
  }

  std::string faint(const std::string& text) const { return style_.paint(Colour::faint, text); }
  std::string gap_row() const { return labelled("", faint(":"), style_); }

  /// Of the threads from `first` up to `end`, by their starting positions.
  Use use_of(const Triple& first, const Triple& end) const {
    bool picked = pick_.has_value();
    const Triple at = picked ? plan_.first_position(pick_->thread) : Triple{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      picked &= first[axis] <= at[axis] && at[axis] < end[axis];
    if (picked) return Use::picked;
    if (!plan_.holds(first)) return Use::idle;
    return plan_.holds({end[0] - 1, end[1] - 1, end[2] - 1}) ? Use::busy : Use::partly;
  }

  Use use_of(const Triple& at) const { return use_of(at, {at[0] + 1, at[1] + 1, at[2] + 1}); }

  /// The picked block, else the last that has work.
  Triple block_in_focus() const {
    if (pick_) return pick_->thread.block_idx;
    Triple block{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      block[axis] =
          std::min(plan_.grid[axis] - 1,
                   (std::max<std::uint64_t>(plan_.data[axis], 1) - 1) / plan_.block[axis]);
    }
    return block;
  }

  std::string row_of_blocks() {
    const std::uint64_t threads = plan_.block[0];
    const std::uint64_t scale =
        pictures::scale_to_fit(threads, std::min<std::uint64_t>(32, room_ / 2));
    const std::size_t width = threads <= 8 ? 2 : 1;
    std::string text =
        caption(scale == 1 ? "Each block's threads:"
                           : fmt::format("Each block's threads, {} to a mark:", scale),
                style_);
    std::uint64_t next = 0;
    for (const std::uint64_t block :
         sample_of(plan_.grid[0], plan_.grid[0] <= 6 ? 6 : 4, block_in_focus()[0])) {
      if (std::exchange(next, block + 1) != block) text += gap_row();
      const std::uint64_t first = block * threads;
      std::string line;
      for (std::uint64_t i = first; i < first + threads; i += scale) {
        line += glyph(use_of({i, 0, 0}, {std::min(i + scale, first + threads), 1, 1}), width) +
                (width > 1 ? " " : "");
      }
      text += labelled(row_name("block", block),
                       line + faint(fmt::format("  {} to {}", first, first + threads - 1)), style_);
    }
    return text;
  }

  std::string warps_of_block() {
    const std::uint64_t block = block_in_focus()[0];
    const std::uint64_t first = block * plan_.block[0];
    const std::uint64_t last_busy = plan_.data[0] - std::min(plan_.data[0], first + 1);
    const std::uint64_t wanted = (pick_ ? pick_->thread.thread_idx[0] : last_busy) / kWarpSize;
    std::string text =
        caption(fmt::format("The warps of block {}, a mark for each lane:", block), style_);
    std::uint64_t next = 0;
    for (const std::uint64_t warp :
         sample_of(plan_.block_warps(), plan_.block_warps() <= 4 ? 4 : 3, wanted)) {
      if (std::exchange(next, warp + 1) != warp) text += gap_row();
      std::string line;
      for (std::uint64_t thread = warp * kWarpSize; thread < (warp + 1) * kWarpSize; ++thread) {
        line += glyph(thread < plan_.block[0] ? use_of({first + thread, 0, 0}) : Use::wasted);
      }
      text += labelled(row_name("warp", warp), line, style_);
    }
    return text;
  }

  std::string rounds_of_loop() {
    const std::uint64_t stride = plan_.stride(0);
    const std::uint64_t scale =
        pictures::scale_to_fit(stride, std::min<std::uint64_t>(32, room_ / 2));
    const std::size_t width = stride <= 12 ? 2 : 1;
    const std::uint64_t rounds = ceil_div(plan_.data[0], stride);
    std::string text =
        caption(fmt::format("All {} in each round of the loop{}:", counted(stride, "thread"),
                            scale == 1 ? "" : fmt::format(", {} to a mark", scale)),
                style_);
    std::uint64_t next = 0;
    for (const std::uint64_t round :
         sample_of(rounds, 6, pick_ ? pick_->position[0] / stride : 0)) {
      if (std::exchange(next, round + 1) != round) text += gap_row();
      const std::uint64_t first = round * stride;
      const std::uint64_t busy = std::min(stride, plan_.data[0] - first);
      const std::uint64_t picked = pick_ ? pick_->position[0] % stride : stride;
      std::string line;
      for (std::uint64_t i = 0; i < stride; i += scale) {
        const Use use = i >= busy                            ? Use::idle
                        : std::min(i + scale, stride) > busy ? Use::partly
                                                             : Use::busy;
        line += glyph(picked < busy && picked / scale == i / scale ? Use::picked : use, width) +
                (width > 1 ? " " : "");
      }
      text += labelled(row_name("round", round),
                       line + faint(fmt::format("  {} to {}", first, first + busy - 1)), style_);
    }
    return text;
  }

  /// Rows and columns of `tile`s from `origin`, sampled where there are too many to draw.
  std::string tiles(const Triple& origin, const Triple& count, const Triple& tile,
                    const Triple& wanted) {
    const std::set<std::uint64_t> columns =
        sample_of(count[0], count[0] * 2 <= room_ ? count[0] : room_ / 2 - 5, wanted[0]);
    pictures::Ruler ruler(room_);
    std::string text;
    std::uint64_t next_row = 0;
    for (const std::uint64_t y : sample_of(count[1], count[1] <= 8 ? 8 : 5, wanted[1])) {
      if (std::exchange(next_row, y + 1) != y) text += gap_row();
      std::string line;
      std::uint64_t next = 0;
      for (const std::uint64_t x : columns) {
        const bool skipped = std::exchange(next, x + 1) != x;
        if (skipped) line += faint(": ");
        if (y == 0 && (skipped || x == wanted[0] || x == 0))
          ruler.label(display_width(line), std::to_string(x));
        const Triple first{origin[0] + x * tile[0], origin[1] + y * tile[1], origin[2]};
        line += glyph(use_of(first, {first[0] + tile[0], first[1] + tile[1], first[2] + tile[2]})) +
                " ";
      }
      text += labelled(std::to_string(y), line, style_);
    }
    return labelled("y \\ x", faint(ruler.line()), style_) + text;
  }

  std::string grid_of_blocks() {
    const Triple focus = block_in_focus();
    const std::string layer =
        plan_.dimensions == 3 ? fmt::format(" with blockIdx.z = {}", focus[2]) : "";
    return caption(fmt::format("The blocks{}:", layer), style_) +
           tiles({0, 0, focus[2] * plan_.block[2]}, plan_.grid, plan_.block, focus);
  }

  std::string threads_of_block() {
    const Triple block = block_in_focus();
    const Triple origin = plan_.first_position({block, {}});
    Triple focus{};
    for (std::size_t axis = 0; axis < 2; ++axis) {
      focus[axis] =
          std::min(plan_.block[axis], std::max(plan_.data[axis], origin[axis] + 1) - origin[axis]) -
          1;
    }
    if (pick_) focus = pick_->thread.thread_idx;
    const std::string layer =
        plan_.dimensions == 3 ? fmt::format(" with threadIdx.z = {}", focus[2]) : "";
    return caption(fmt::format("The threads of block {}{}:",
                               position_words(block, plan_.dimensions), layer),
                   style_) +
           tiles({origin[0], origin[1], origin[2] + focus[2]}, plan_.block, {1, 1, 1}, focus);
  }

  const LaunchPlan& plan_;
  const std::optional<Pick>& pick_;
  const Style& style_;
  std::size_t room_;
  std::set<Use> used_;
};

}  // namespace

std::string draw_launch(const LaunchPlan& plan, const std::optional<Pick>& pick,
                        const Style& style) {
  return plan.blocks() == 0 ? "" : LaunchPicture(plan, pick, style).draw();
}

}  // namespace workbook
