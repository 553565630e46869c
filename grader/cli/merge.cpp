// grader merge: joins the shards of a marking.
#include "classroom/marking/mark_class.hpp"
#include "cli/marking_options.hpp"
#include "cli/marking_text.hpp"

namespace workbook::cli {
namespace {

int run_merge(const Arguments& arguments) {
  const std::vector<std::string> shards = arguments.list("SHARD");
  const std::filesystem::path out = chosen_path(arguments, "--out").value();
  return conclude_marking(classroom::merge_shards({shards.begin(), shards.end()}, out,
                                                  chosen_path(arguments, "--worksheet")),
                          out);
}

}  // namespace

Command merge_command() {
  using Count = Option::Count;
  return {.name = "merge",
          .audience = Command::Audience::instructors,
          .summary = "Join the shards of a marking into the marks of one run",
          .options = {{"SHARD", Count::many, "", "The --out folder of each `mark --shard`", true},
                      {"--out", Count::one, "DIR", "Where the marks of the whole class go", true},
                      worksheet_option()},
          .examples = {"grader merge part-1 part-2 --out marks"},
          .run = run_merge};
}

}  // namespace workbook::cli
