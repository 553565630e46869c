#include "toolchain/prelude.hpp"

#include <fmt/core.h>

#include <cctype>
#include <cstdlib>

#include "text/strings.hpp"

namespace workbook {
namespace {

/// Takes the output of `g++ -E -dD` apart. Each macro keeps its file and line, and whether that is
/// a system header, since warnings and line tables depend on those.
Prelude split_prelude(const std::string& preprocessed) {
  Prelude prelude;
  std::string file;
  unsigned long number = 0;
  for (const std::string& line : split_lines(preprocessed)) {
    const bool is_macro = line.starts_with("#define ") || line.starts_with("#undef ");
    prelude.text.append(is_macro ? "" : line).push_back('\n');
    if (line.starts_with("# ") && std::isdigit(static_cast<unsigned char>(line[2])) != 0) {
      const std::size_t start = line.find('"'), flags = line.rfind('"') + 1;
      const bool is_system = line.find('3', flags) != std::string::npos;
      file = line.substr(start, flags - start) + (is_system ? " 3" : "");
      number = std::strtoul(&line[2], nullptr, 10);
      continue;
    }
    // Every run defines those of "<built-in>" and "<command-line>" for itself.
    if (is_macro && !file.starts_with("\"<"))
      prelude.macros += fmt::format("# {} {}\n{}\n", number, file, line);
    ++number;
  }
  return prelude;
}

}  // namespace

std::optional<Prelude> load_prelude(const CacheEntry& cached) {
  std::optional<std::string> text = cached.read("text"), macros = cached.read("macros");
  if (!text || !macros) return std::nullopt;
  return Prelude{std::move(*text), std::move(*macros)};
}

std::optional<Prelude> make_prelude(const BuildDirectory& directory, const Words& nvcc,
                                    const CacheEntry& cached) {
  write_file(directory.path("empty.cu"), "");
  const ProcessResult result =
      directory.run(nvcc + Words{"-E", "-Xcompiler", "-dD", "empty.cu", "-o", "empty.ii"});
  if (result.exit_status != 0 || !result.output.empty()) return std::nullopt;
  Prelude prelude = split_prelude(directory.read_output("empty.ii"));
  cached.write("text", prelude.text);
  cached.write("macros", prelude.macros);
  return prelude;
}

std::optional<ProcessResult> compile_with_prelude(const BuildDirectory& directory,
                                                  const Words& nvcc, const std::string& source,
                                                  const Prelude& prelude) {
  // Among the macros is the include guard of cuda_runtime.h, which is therefore skipped.
  write_file(directory.path("prelude.h"), prelude.macros);
  const ProcessResult preprocessed =
      directory.run(nvcc + Words{"-E", "-Xcompiler", "-imacros,prelude.h", source, "-o", "own.ii"});
  // A source that passes a limit would only pass it again.
  const auto failure = [](const ProcessResult& result) {
    return result.timed_out || result.filled_scratch ? std::optional(result) : std::nullopt;
  };
  if (preprocessed.exit_status != 0) return failure(preprocessed);
  // The text passes through the grader's own memory.
  constexpr std::uintmax_t kMostOwnBytes = 32 << 20;
  std::error_code missing;
  if (file_size(directory.path("own.ii"), missing) > kMostOwnBytes) return std::nullopt;

  const std::string whole = std::filesystem::path(source).replace_extension(".cup");
  write_file(directory.path(whole), prelude.text + directory.read_output("own.ii"));
  ProcessResult result = directory.run(nvcc + Words{"-ptx", whole});
  result.output.insert(0, preprocessed.output);
  return result.exit_status == 0 ? result : failure(result);
}

}  // namespace workbook
