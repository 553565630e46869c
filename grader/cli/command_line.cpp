// The only file that sees CLI11, which is slow to compile.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cerrno>

#include "cli/build_extension.hpp"
#include "cli/command.hpp"
#include "cli/help.hpp"
#include "cli/invocation.hpp"
#include "cli/program_options.hpp"
#include "cli/serve_extension.hpp"
#include "storage/environment.hpp"
#include "storage/error.hpp"
#include "storage/installation.hpp"
#include "text/strings.hpp"
#include "toolchain/nvcc/flags.hpp"

namespace workbook::cli {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kDefaultCommand = "next";

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

template <typename Named>
std::string did_you_mean(const std::string& typed, const std::vector<Named>& known) {
  Words names;
  names.reserve(known.size());
  for (const Named& one : known) names.push_back(one.name);
  const auto nearest = nearest_name(typed, names);
  return nearest ? fmt::format("; did you mean {}?", *nearest) : "";
}

const Command& find_command(const std::vector<Command>& commands, const std::string& name) {
  for (const Command& command : commands) {
    if (command.name == name) return command;
  }
  throw Error(fmt::format("there is no command \"{}\"{}\nAll commands: {}", name,
                          did_you_mean(name, commands), command_text({"--help"})));
}

void add_option(CLI::App& parser, const Option& option) {
  if (option.name == kAfterDashes) return;
  if (option.count == Option::Count::flag) {
    parser.add_flag(option.name)->disable_flag_override();
    return;
  }
  CLI::Option* added = parser.add_option(option.name);
  added->type_name(option.value)->required(option.required);
  if (option.count == Option::Count::many) {
    added->take_all();
    if (option.is_positional()) added->expected(-1)->allow_extra_args();
  }
}

std::string unexpected_word(const Command& command, const std::string& word) {
  if (!word.starts_with('-')) return fmt::format("{} does not expect \"{}\"", command.name, word);
  const std::string name = word.substr(0, word.find('='));
  std::vector<Option> known = command.options;
  if (command.takes_nvcc_flags) {
    for (const std::string& flag : nvcc_option_names()) known.push_back({flag});
  }
  return fmt::format("{} has no option {}{}", command.name, name, did_you_mean(name, known));
}

Arguments parse_arguments(const Command& command, Words words, const Words& after_dashes) {
  const Words nvcc_flags = command.takes_nvcc_flags ? take_nvcc_flags(command, words) : Words{};
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  for (const Option& option : command.options) add_option(parser, option);
  std::string problem;
  try {
    parser.parse(Words(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    problem = error.what();
  }
  if (parser.remaining_size() > 0) problem = unexpected_word(command, parser.remaining().front());
  const bool takes_more =
      std::any_of(command.options.begin(), command.options.end(),
                  [](const Option& option) { return option.name == kAfterDashes; });
  if (!takes_more && !after_dashes.empty())
    problem = command.name + " does not expect anything after --";
  if (!problem.empty()) {
    throw Error(fmt::format("{}\nUsage: {}", problem, command_text({command.name, "--help"})));
  }
  std::map<std::string, Words> values;
  for (const Option& option : command.options) {
    if (option.name == kAfterDashes) continue;
    const CLI::Option& given = *parser.get_option(option.name);
    if (given.count() > 0) values[option.name] = given.results();
  }
  if (!after_dashes.empty()) values[kAfterDashes] = after_dashes;
  if (!nvcc_flags.empty()) values[kNvccFlags] = nvcc_flags;
  return Arguments(std::move(values));
}

/// The words for `grader nvcc`, if that is what was started. None of them is the grader's own.
std::optional<Words> words_for_nvcc(const Words& typed) {
  // Given "grader nvcc" as the compiler, CMake mostly leaves the second word out.
  if (std::string_view(program_invocation_short_name) == "nvcc" ||
      typed == Words{"-v", "__cmake_determine_cuda"} ||
      (!typed.empty() && typed[0] == "-forward-unknown-to-host-compiler"))
    return typed;
  if (typed.empty() || typed[0] != "nvcc" || (typed.size() == 2 && asks_for_help(typed[1])))
    return std::nullopt;
  return Words(typed.begin() + 1, typed.end());
}

/// Those of `run`, for a file that is built already and starts the grader by itself.
Arguments run_options_for(const Command& run, const std::string& file, const Words& after_dashes) {
  Words words = split_quoted(environment_value("WORKBOOK_RUN_OPTIONS"));
  words.push_back(file);
  return parse_arguments(run, words, after_dashes);
}

}  // namespace

int run_command_line(const Words& typed) {
  const std::vector<Command> commands = all_commands();
  if (const std::optional<Words> words = words_for_nvcc(typed))
    return find_command(commands, "nvcc").run(Arguments({{"ARGS", *words}}));
  const Command& run = find_command(commands, "run");
  // These are not for users: a program from `grader nvcc` types the first, and Python the others.
  if (typed.size() > 1 && typed[0] == "--run-linked")
    return run.run(run_options_for(run, typed[1], {typed.begin() + 2, typed.end()}));
  if (typed.size() == 2 && typed[0] == "--build-extension") return build_extension(typed[1]);
  if (typed == Words{"--extension-folders"}) return print_extension_folders();
  if (typed.size() == 2 && typed[0] == "--serve-extension")
    return serve_extension(run_options_for(run, typed[1], {}));
  const auto dashes = std::find(typed.begin(), typed.end(), kAfterDashes);
  const Words after_dashes(dashes == typed.end() ? dashes : dashes + 1, typed.end());
  Words words(typed.begin(), dashes);
  const std::string first = words.empty() ? "" : words.front();

  if (first == "--version") {
    show(fmt::format("{}\n", grader_version()));
    return kExitPassed;
  }
  if (first == "help" || asks_for_help(first)) {
    show(words.size() == 1 ? help_text(commands, style_of(stdout))
                           : help_text(find_command(commands, words[1]), style_of(stdout)));
    return kExitPassed;
  }
  // `--course DIR check` is `check --course DIR`.
  auto name = words.begin();
  while (name != words.end() && name->starts_with('-')) {
    name += name->find('=') == std::string::npos && name + 1 != words.end() ? 2 : 1;
  }
  const Command& command = find_command(commands, name == words.end() ? kDefaultCommand : *name);
  if (name != words.end()) words.erase(name);
  if (std::any_of(words.begin(), words.end(), asks_for_help)) {
    show(help_text(command, style_of(stdout)));
    return kExitPassed;
  }
  return command.run(parse_arguments(command, words, after_dashes));
}

}  // namespace workbook::cli
