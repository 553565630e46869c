#include "cli/program_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "storage/error.hpp"
#include "toolchain/nvcc/flags.hpp"
#include "toolchain/nvcc/object_record.hpp"

namespace workbook::cli {

std::vector<std::string> take_nvcc_flags(const Command& command, std::vector<std::string>& words) {
  NvccFlags flags;
  std::vector<std::string> own;
  for (std::span<const std::string> rest = words; !rest.empty();) {
    const auto option =
        std::ranges::find(command.options, rest[0].substr(0, rest[0].find('=')), &Option::name);
    const bool is_own = option != command.options.end() && option->name.starts_with("--");
    std::size_t count = is_own ? 0 : flags.take(rest);
    if (count == 0) {
      const bool value_follows =
          is_own && option->count != Option::Count::flag && option->name == rest[0];
      count = std::min<std::size_t>(value_follows ? 2 : 1, rest.size());
      own.insert(own.end(), rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(count));
    }
    rest = rest.subspan(count);
  }
  if (!own.empty() && own.front() == "nvcc") own.erase(own.begin());
  words = own;
  words.insert(words.end(), flags.files.begin(), flags.files.end());
  return flags.words();
}

CompileRequest program_to_compile(const Arguments& arguments, const std::string& files) {
  NvccFlags flags(arguments.list(kNvccFlags));
  if (flags.has(NvccRole::no_object)) {
    throw Error(fmt::format("with {}, nvcc makes no program to run: give it to `grader nvcc`",
                            flags.words(NvccRole::no_object).front()));
  }
  for (const char* name : {"--output-file", "--run-args", "--verbose", "--shared"})
    flags.remove(name);
  const std::vector<std::string> sources = arguments.list(files);
  if (sources.size() == 1 && is_linked_program(sources[0]) && !flags.words().empty()) {
    throw Error(fmt::format("{} is built already, so {} can do nothing. Its arguments go after --",
                            sources[0], flags.words().front()));
  }
  return {.sources = {sources.begin(), sources.end()},
          .unoptimised = flags.has("--device-debug"),
          .nvcc_flags = flags.words()};
}

std::vector<std::string> program_arguments(const Arguments& arguments) {
  std::vector<std::string> words = NvccFlags(arguments.list(kNvccFlags)).list("--run-args");
  for (std::string& word : arguments.list(kAfterDashes)) words.push_back(std::move(word));
  return words;
}

}  // namespace workbook::cli
