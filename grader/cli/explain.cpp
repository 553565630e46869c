// grader explain: the arithmetic of a launch, with the steps and a picture.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "report/json.hpp"
#include "report/pictures/launch_picture.hpp"
#include "report/terminal/layout.hpp"
#include "storage/error.hpp"

namespace workbook::cli {
namespace {

using Sides = std::vector<std::uint64_t>;

Sides typed_shape(const Arguments& arguments, const std::string& option) {
  const auto typed = arguments.text(option);
  return typed ? parse_shape(*typed, option) : Sides{};
}

Sides typed_position(const Arguments& arguments, const std::string& option) {
  const auto typed = arguments.text(option);
  return typed ? parse_position(*typed, option) : Sides{};
}

LaunchPlan typed_plan(const Arguments& arguments) {
  const Sides block = typed_shape(arguments, "--block");
  const Sides grid = typed_shape(arguments, "--grid");
  if (arguments.has("--n")) return {typed_shape(arguments, "--n"), block, grid};
  // Without --n, the data is what the grid covers, or the fewest whole blocks that hold the index.
  Sides reach = typed_position(arguments, "--index");
  for (std::uint64_t& side : reach) ++side;
  if (grid.empty() && reach.size() != block.size())
    throw Error("explain needs --n, the size of the data");
  const LaunchPlan whole(grid.empty() ? reach : grid, block, grid);
  Sides data;
  for (std::size_t axis = 0; axis < whole.dimensions; ++axis) data.push_back(whole.stride(axis));
  return {data, block, grid};
}

std::optional<Pick> typed_pick(const Arguments& arguments, const LaunchPlan& plan) {
  const bool thread = arguments.has("--block-idx") || arguments.has("--thread-idx");
  if (!arguments.has("--index") && !thread) return std::nullopt;
  if (!thread) return pick_element(plan, typed_position(arguments, "--index"));
  if (arguments.has("--index"))
    throw Error("give --index, or --block-idx and --thread-idx, not both");
  return pick_thread(plan, typed_position(arguments, "--block-idx"),
                     typed_position(arguments, "--thread-idx"));
}

std::string explanation_json(const LaunchPlan& plan, const std::optional<Pick>& pick) {
  constexpr std::uint64_t kWalkListed = 1000;
  nlohmann::ordered_json json = {
      {"format", report::kJsonFormat},
      {"blocks", plan.blocks()},
      {"threads", plan.threads()},
      {"idle_threads", plan.idle_threads()},
      {"wasted_lanes", plan.wasted_lanes()},
      {"grid", plan.grid},
      {"block", plan.block},
      {"stride", Triple{plan.stride(0), plan.stride(1), plan.stride(2)}}};
  if (const auto broken = plan.broken_limit()) json["illegal"] = *broken;
  if (!pick) return report::dump(json);
  json["block_idx"] = pick->thread.block_idx;
  json["thread_idx"] = pick->thread.thread_idx;
  json["position"] = pick->position;
  json["index"] = nullptr;
  if (plan.holds(pick->position)) json["index"] = plan.flat_index(pick->position);
  json["walk"] = nlohmann::ordered_json::array();
  for (std::uint64_t step = 0; step < std::min(plan.walk_length(pick->thread), kWalkListed);
       ++step) {
    json["walk"].push_back(plan.flat_index(plan.walk_position(pick->thread, step)));
  }
  return report::dump(json);
}

std::string steps_text(const std::vector<WorkingStep>& steps, const Style& style) {
  constexpr std::size_t kLabelWidth = 14;
  std::string text;
  for (const WorkingStep& step : steps) {
    text += wrapped({{step.working}}, style,
                    {"  " + padded(style.paint(Colour::strong, step.label), kLabelWidth),
                     std::string(kLabelWidth + 2, ' ')});
  }
  return text;
}

std::string pick_heading(const LaunchPlan& plan, const Pick& pick) {
  const std::string block = position_words(pick.thread.block_idx, plan.dimensions);
  const std::string thread = position_words(pick.thread.thread_idx, plan.dimensions);
  const std::string position = position_words(pick.position, plan.dimensions);
  if (pick.from == Pick::From::thread)
    return fmt::format("Block {}, thread {} has index {}", block, thread, position);
  const bool flat = pick.from == Pick::From::flat_index;
  return fmt::format("Index {} belongs to block {}, thread {}",
                     flat ? std::to_string(plan.flat_index(pick.position)) : position, block,
                     thread);
}

std::string explanation_text(const LaunchPlan& plan, const std::optional<Pick>& pick,
                             const Style& style) {
  const std::string data = plan.dimensions == 1
                               ? counted(plan.data[0], "element")
                               : shape_words(plan.data, plan.dimensions) + " elements";
  const std::string block = shape_words(plan.block, plan.dimensions);
  if (const auto broken = plan.broken_limit()) {
    return paragraph(fmt::format("{} in blocks of {}: this launch is illegal", data, block), style,
                     0, Colour::bad) +
           paragraph(*broken, style, 2);
  }
  std::string text = paragraph(fmt::format("{} in blocks of {}: {}, {}, {} idle", data, block,
                                           counted(plan.blocks(), "block"),
                                           counted(plan.threads(), "thread"), plan.idle_threads()),
                               style, 0, Colour::accent) +
                     "\n" + steps_text(covering_steps(plan), style);
  if (pick) {
    text += "\n" + paragraph(pick_heading(plan, *pick), style, 0, Colour::accent) + "\n" +
            steps_text(picking_steps(plan, *pick), style);
  }
  const std::string picture = draw_launch(plan, pick, style);
  return picture.empty() ? text : text + "\n" + picture;
}

int run_explain(const Arguments& arguments) {
  const LaunchPlan plan = typed_plan(arguments);
  const bool legal = !plan.broken_limit();
  const std::optional<Pick> pick = legal ? typed_pick(arguments, plan) : std::nullopt;
  if (arguments.has("--json")) write_report(arguments, "--json", explanation_json(plan, pick));
  if (!report_takes_standard_output(arguments)) {
    show(explanation_text(plan, pick, style_of(stdout)));
  } else if (!legal) {
    show(explanation_text(plan, pick, style_of(stderr)), stderr);
  }
  return legal ? kExitPassed : kExitFailed;
}

}  // namespace

Command explain_command() {
  using Count = Option::Count;
  return {
      .name = "explain",
      .summary = "Work out a launch: blocks, idle threads, who has which index",
      .options =
          {{"--n", Count::one, "SHAPE", "The size of the data: 1000, 512x512 or 64x64x64"},
           {"--block", Count::one, "SHAPE", "The threads of a block: 256 or 16x16", true},
           {"--grid", Count::one, "SHAPE", "The blocks (default: the fewest that cover the data)"},
           {"--index", Count::one, "POSITION", "Find the thread of this element: 813 or 37,55"},
           {"--block-idx", Count::one, "POSITION",
            "Find the element of a thread in this block (default: 0)"},
           {"--thread-idx", Count::one, "POSITION", "Find the element of this thread (default: 0)"},
           json_option()},
      .examples = {"grader explain --n 1000 --block 256",
                   "grader explain --n 1000 --block 256 --index 813",
                   "grader explain --n 512x512 --block 16x16 --block-idx 2,3 --thread-idx 5,7",
                   "grader explain --n 20 --block 4 --grid 2 --thread-idx 3"},
      .run = run_explain};
}

}  // namespace workbook::cli
