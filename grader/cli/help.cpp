#include "cli/help.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/invocation.hpp"
#include "report/terminal/layout.hpp"

namespace workbook::cli {
namespace {

using HelpRows = std::vector<std::pair<std::string, std::string>>;

/// A long path would crowd out the rest of the line.
std::string program_in_help() {
  constexpr std::size_t kLongest = 14;
  const std::string word = command_text({});
  return word.size() > kLongest ? "grader" : word;
}

std::string help_section(const std::string& heading, const HelpRows& rows, const Style& style) {
  if (rows.empty()) return "";
  std::size_t width = 0;
  for (const auto& row : rows) width = std::max(width, row.first.size());
  std::string text = "\n" + style.paint(Colour::accent, heading) + "\n";
  for (const auto& [name, words] : rows) {
    const Margin margin{"  " + padded(style.paint(Colour::code, name), width + 2),
                        std::string(width + 4, ' ')};
    text += words.empty() ? margin.first + "\n" : wrapped({{words}}, style, margin);
  }
  return text;
}

std::string examples_section(const std::vector<std::string>& examples, const Style& style) {
  std::string text = "\n" + style.paint(Colour::accent, "Examples") + "\n";
  for (const std::string& example : examples) {
    const std::size_t rest = std::min(example.find(' '), example.size());
    const bool ours = example.starts_with("grader") || example.starts_with("./grade");
    text += "  " + (ours ? program_in_help() + example.substr(rest) : example) + "\n";
  }
  return text;
}

std::string usage_word(const Option& option) {
  if (option.is_positional())
    return option.name + (option.count == Option::Count::many ? "..." : "");
  return option.count == Option::Count::flag ? option.name : option.name + " " + option.value;
}

}  // namespace

std::string help_text(const std::vector<Command>& commands, const Style& style) {
  HelpRows students;
  HelpRows instructors;
  for (const Command& command : commands) {
    HelpRows& rows = command.audience == Command::Audience::students ? students : instructors;
    rows.emplace_back(command.name, command.summary);
  }
  const std::string program = program_in_help();
  return paragraph("The CUDA Workbook: exercises in CUDA C++, and a grader that needs no GPU.",
                   style) +
         fmt::format("\nUsage: {} [COMMAND] [OPTIONS]\n", program) +
         help_section("For students", students, style) +
         help_section("For instructors", instructors, style) +
         help_section("Examples",
                      {{program, "Check the first unfinished cell"},
                       {program + " lesson a", "Read the first lesson"},
                       {program + " watch", "Check again on every save"},
                       {program + " check --help", "A command's options and examples"},
                       {program + " --version", "The grader's version"}},
                      style);
}

std::string help_text(const Command& command, const Style& style) {
  std::string usage = fmt::format("Usage: {} {}", program_in_help(), command.name);
  HelpRows positionals;
  HelpRows options;
  for (const Option& option : command.options) {
    const std::string word = usage_word(option);
    (option.is_positional() ? positionals : options).emplace_back(word, option.help);
    if (option.required) usage += " " + word;
    if (!option.required && option.is_positional()) usage += " [" + word + "]";
  }
  if (!options.empty()) usage += " [OPTIONS]";
  return paragraph(command.summary + (command.summary.ends_with('.') ? "" : "."), style) + "\n" +
         wrapped({{usage}}, style, {"", "       "}) +
         help_section("Arguments", positionals, style) + help_section("Options", options, style) +
         examples_section(command.examples, style);
}

}  // namespace workbook::cli
