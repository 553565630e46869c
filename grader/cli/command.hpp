// A command of the grader, described as data, from which parsing, help and completion are made.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace workbook::cli {

/// The name of an Option that takes all the words after a bare `--`.
constexpr const char* kAfterDashes = "--";
/// The name under which Arguments has the words of nvcc's flags.
constexpr const char* kNvccFlags = "nvcc's flags";

struct Option {
  enum class Count { flag, one, many };
  std::string name;  ///< "--seed", "-I", or for a positional argument "CELL".
  Count count = Count::one;
  std::string value;  ///< What help calls its value: "N", "FILE", "DIR", "sim|gpu|both".
  std::string help;
  bool required = false;

  bool is_positional() const { return !name.starts_with('-'); }
};

/// What the user typed, by Option::name.
class Arguments {
 public:
  explicit Arguments(std::map<std::string, std::vector<std::string>> values)
      : values_(std::move(values)) {}

  bool has(const std::string& name) const { return values_.contains(name); }
  std::vector<std::string> list(const std::string& name) const;
  std::optional<std::string> text(const std::string& name) const;
  /// Throws Error unless it is a whole number in the range.
  std::optional<std::uint64_t> number(const std::string& name, std::uint64_t least = 0,
                                      std::uint64_t most = UINT64_MAX) const;

 private:
  std::map<std::string, std::vector<std::string>> values_;
};

struct Command {
  enum class Audience { students, instructors };
  std::string name;
  Audience audience = Audience::students;
  std::string summary;
  std::vector<Option> options;
  std::vector<std::string> examples;
  int (*run)(const Arguments&) = nullptr;  ///< Returns the exit code, or throws Error.
  bool takes_nvcc_flags = false;
};

/// Every command. Each is defined in the file of its name, and listed in commands.cpp.
std::vector<Command> all_commands();

/// Parses the command line, runs the command, and returns the exit code.
int run_command_line(const std::vector<std::string>& typed);

}  // namespace workbook::cli
