#include "toolchain/nvcc/link.hpp"

#include <fmt/core.h>

#include "toolchain/build_directory.hpp"
#include "toolchain/cuda_libraries.hpp"
#include "toolchain/diagnostics.hpp"
#include "toolchain/host_compiler.hpp"
#include "toolchain/nvcc/architecture.hpp"
#include "toolchain/nvcc/missing_calls.hpp"
#include "toolchain/program.hpp"
#include "toolchain/words.hpp"

namespace workbook {
namespace {

Words each_after(const std::string& option, const Words& values) {
  Words words;
  for (const std::string& value : values) words.insert(words.end(), {option, value});
  return words;
}

/// What the host compiler is told besides its files.
Words link_flags(const NvccFlags& flags) {
  Words words = flags.list("--compiler-options") + flags.words(NvccRole::host) +
                each_after("-L", flags.list("--library-path")) +
                each_after("-Xlinker", flags.list("--linker-options"));
  if (flags.has("--shared")) words.emplace_back("-shared");
  if (flags.has("--profile")) words.emplace_back("-pg");
  return words;
}

Words library_flags(const NvccFlags& flags) {
  Words words;
  for (const std::string& name : flags.list("--library")) words.push_back("-l" + name);
  return words;
}

ToolReport report_of_link(const ProcessResult& result, const SourceSet& sources) {
  ToolReport report;
  report.add(result.exit_status, result.output, parse_diagnostics(result.output, sources));
  return report;
}

}  // namespace

Words without_cuda_libraries(Words words) {
  std::erase_if(words, [](const std::string& word) {
    return is_cuda_library(word.starts_with("-l") ? word.substr(2) : word);
  });
  return words;
}

ToolReport link_to_stand_in(const NvccFlags& flags, const SourceSet& sources,
                            const std::filesystem::path& output) {
  BuildDirectory directory({}, {}, "");
  directory.work_in(std::filesystem::current_path(), {});
  const std::filesystem::path compiler = host_compiler_for(flags);
  Words command = Words{compiler, "-o", output, "-Wl,--gc-sections"} +
                  stand_in_link_options(stand_in_runtime(), host_compiler_home(compiler)) +
                  without_cuda_libraries(link_flags(flags) + Words{"-Wl,--start-group"} +
                                         flags.files + library_flags(flags)) +
                  Words{"-Wl,--end-group", "-lpthread", "-ldl", "-lrt", "-lm"};
  if (compiler.filename().string().find("++") == std::string::npos)
    command.emplace_back("-lstdc++");
  ProcessResult result = directory.run(command);
  if (const std::set<std::string> missing = missing_calls_in(result.output); !missing.empty()) {
    command.insert(command.begin() + 1, define_missing_calls(directory, missing));
    result = directory.run(command);
  }
  return report_of_link(result, sources);
}

ToolReport link_to_nvidia(const Toolkit& toolkit, const NvccFlags& flags, const SourceSet& sources,
                          const std::set<std::string>& headers,
                          const std::filesystem::path& output) {
  BuildDirectory directory({}, {}, "");
  directory.work_in(std::filesystem::current_path(), {});
  const std::string nvcc = directory.add_program(toolkit.nvcc);
  Words command = nvcc_with_host(toolkit, nvcc, directory.add_program(host_compiler_for(flags))) +
                  Words{chosen_architecture(toolkit, flags).option(), "-o", output,
                        "-Wno-deprecated-gpu-targets", "--forward-unknown-to-host-compiler"};
  if (!flags.is_relocatable()) command.emplace_back("--no-device-link");
  // NVIDIA's wheels have no name for -l to find, so those libraries go by their headers.
  command = command + link_flags(flags) + flags.files +
            without_cuda_libraries(library_flags(flags)) +
            real_libraries(headers, library_folders(toolkit)) + Words{"-lpthread", "-ldl"};
  ProcessResult result = directory.run(command);
  if (const auto stub = driver_stub(directory, missing_calls_in(result.output)))
    result = directory.run(command + Words{"-Xlinker=" + stub->string()});
  return report_of_link(result, sources);
}

Words possible_libraries(const NvccFlags& flags) {
  Words files;
  for (const std::string& folder : flags.list("--library-path")) {
    for (const std::string& name : flags.list("--library")) {
      for (const char* ending : {"so", "a"})
        files.push_back(fmt::format("{}/lib{}.{}", folder, name, ending));
    }
  }
  return files;
}

}  // namespace workbook
