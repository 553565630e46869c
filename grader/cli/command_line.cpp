// The only file that sees CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/command.hpp"
#include "storage/error.hpp"
#include "storage/installation.hpp"

namespace workbook::cli {
namespace {

void add_option(CLI::App& parser, const Option& option) {
  if (option.count == Option::Count::flag) {
    parser.add_flag(option.name)->description(option.help);
    return;
  }
  CLI::Option* added = parser.add_option(option.name)->description(option.help);
  added->type_name(option.value)->required(option.required);
  if (option.count == Option::Count::many) {
    added->take_all();
    if (!option.name.starts_with('-')) added->expected(-1)->allow_extra_args();
  }
}

void add_command(CLI::App& app, const Command& command) {
  CLI::App& parser = *app.add_subcommand(command.name, command.summary);
  parser.group(command.audience == Command::Audience::students ? "For students"
                                                               : "For instructors");
  for (const Option& option : command.options) add_option(parser, option);
  std::string examples = "Examples:";
  for (const std::string& example : command.examples) examples += "\n  " + example;
  parser.footer(examples);
}

}  // namespace

int run_command_line(const std::vector<std::string>& words) {
  CLI::App app("The CUDA Workbook's grader", "grader");
  app.set_version_flag("--version", std::string(grader_version()));
  app.require_subcommand(1);
  const std::vector<Command> commands = all_commands();
  for (const Command& command : commands) add_command(app, command);

  const auto dashes = std::find(words.begin(), words.end(), "--");
  try {
    app.parse(std::vector<std::string>(std::make_reverse_iterator(dashes), words.rend()));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitPassed : kExitError;
  }

  const CLI::App& parser = *app.get_subcommands().front();
  const Command& command = *std::find_if(commands.begin(), commands.end(), [&](const Command& c) {
    return c.name == parser.get_name();
  });
  std::map<std::string, std::vector<std::string>> values;
  for (const Option& option : command.options) {
    const CLI::Option& given = *parser.get_option(option.name);
    if (given.count() > 0) values[option.name] = given.results();
  }
  if (dashes != words.end()) values["--"].assign(dashes + 1, words.end());
  return command.run(Arguments(std::move(values)));
}

}  // namespace workbook::cli
