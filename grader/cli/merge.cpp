// grader merge: joins the shards of a marking.
#include "classroom/marking/mark_class.hpp"
#include "cli/invocation.hpp"
#include "cli/marking_options.hpp"
#include "cli/marking_text.hpp"
#include "cli/remembered.hpp"

namespace workbook::cli {
namespace {

int run_merge(const Arguments& typed) {
  outlive_closed_pipes();
  const std::vector<std::string> shards = typed.list("SHARD");
  const std::filesystem::path out = chosen_path(typed, "--out").value();
  const Recalled recalled = recall_for_merge(typed, out);
  return conclude_marking(
      classroom::merge_shards({shards.begin(), shards.end()}, out,
                              chosen_gradebook(recalled.arguments), recalled.memory.options),
      out);
}

}  // namespace

Command merge_command() {
  using Count = Option::Count;
  std::vector<Option> options = gradebook_options();
  options.insert(options.begin(),
                 {{"SHARD", Count::many, "", "The --out folder of each `mark --shard`", true},
                  {"--out", Count::one, "DIR", "Where the marks of the whole class go", true}});
  options.push_back(forget_option());
  return {.name = "merge",
          .audience = Command::Audience::instructors,
          .summary = "Join the shards of a marking into the marks of one run",
          .options = options,
          .examples = {"grader merge part-1 part-2 --out marks"},
          .run = run_merge};
}

}  // namespace workbook::cli
