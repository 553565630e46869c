#include "toolchain/build.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "storage/error.hpp"
#include "text/strings.hpp"
#include "toolchain/diagnostics.hpp"
#include "toolchain/program.hpp"
#include "toolchain/workshop.hpp"

namespace workbook {
namespace {

using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words nvcc_options(const CompileRequest& request, const SourceSet& sources) {
  Words options = {"-arch=compute_75", request.unoptimised ? "-G" : "-lineinfo",
                   "--extended-lambda", "--expt-relaxed-constexpr", "--no-compress",
                   "-allow-unsupported-compiler", "-Wno-deprecated-gpu-targets",
                   "-Xcompiler", Workshop::host_options_file(),
                   // Unoptimised host code keeps each call's line; unused functions are dropped.
                   "-Xcompiler", "-gdwarf-4,-g1,-ffunction-sections"};
  return sources.includes("omp.h") ? options + Words{"-Xcompiler", "-fopenmp"} : options;
}

Words link_options(const CompileRequest& request, const SourceSet& sources) {
  Words options = {"-Wl,--gc-sections", "-lpthread", "-ldl"};
  if (request.entry) options.emplace_back("-Wl,--wrap=main");
  if (sources.includes("omp.h")) options.emplace_back("-lgomp");
  return options;
}

class Builder {
 public:
  Builder(const Toolkit& toolkit, const CompileRequest& request, const SourceSet& sources,
          const std::string& trailer)
      : request_(request),
        sources_(sources),
        workshop_(request, sources, trailer),
        nvcc_(workshop_.admit(toolkit.nvcc)),
        host_compiler_(workshop_.admit(find_host_compiler())) {}

  Built make(bool ptx_only) {
    for (std::size_t i = 0; i < sources_.unit_count && !built_.failed; ++i) {
      const SourceCopy& unit = sources_.files[i];
      if (ptx_only && !unit.is_cuda()) continue;
      const Words mode = ptx_only ? Words{"-ptx"} : Words{"-c", "--keep"};
      if (run(nvcc(unit) + mode) && unit.is_cuda()) take_ptx(unit);
    }
    if (!ptx_only && !built_.failed) link();
    return std::move(built_);
  }

 private:
  static std::string made_from(const SourceCopy& unit, const char* ending) {
    return std::filesystem::path(unit.name).replace_extension(ending);
  }

  Words nvcc(const SourceCopy& unit) const {
    const Words command = Words{nvcc_, "-ccbin", host_compiler_, unit.name};
    const Words language = unit.name.ends_with(".c") ? Words{} : Words{"-std=c++17"};
    return command + language + nvcc_options(request_, sources_);
  }

  /// nvcc leaves out ptxas for a virtual architecture, and so accepts what no GPU would load.
  void take_ptx(const SourceCopy& unit) {
    const std::string name = made_from(unit, ".ptx");
    built_.ptx.push_back(workshop_.product(name));
    const std::filesystem::path beside = std::filesystem::path(nvcc_).replace_filename("ptxas");
    const ProcessResult result = workshop_.run(
        {exists(beside) ? beside.string() : "ptxas", "-arch=sm_75", "-O0", "-w", name});
    record(result, parse_ptxas_diagnostics(result.output, built_.ptx.back(), sources_));
  }

  void link() {
    Words inputs = {"-o", "program"};
    for (std::size_t i = 0; i < sources_.unit_count; ++i) {
      inputs.push_back(made_from(sources_.files[i], ".o"));
    }
    Words command = {host_compiler_};
    if (request_.real_runtime) {
      command = {nvcc_, "-ccbin", host_compiler_, "-arch=compute_75", "--no-device-link",
                 "--forward-unknown-to-host-compiler"};
    } else {
      workshop_.bring(stand_in_runtime());
      // It stands before the C library, some of whose functions it wraps.
      inputs = inputs + Words{"-Wl,--no-as-needed", stand_in_runtime().filename(), "-Wl,--as-needed"};
    }
    if (run(command + inputs + link_options(request_, sources_))) {
      built_.executable = workshop_.product("program");
    }
  }

  bool run(const Words& command) {
    const ProcessResult result = workshop_.run(command);
    record(result, parse_diagnostics(result.output, sources_));
    return result.exit_status == 0;
  }

  void record(const ProcessResult& result, const std::vector<Finding>& findings) {
    built_.output += result.output;
    for (const Finding& finding : findings) {
      // A tool that succeeded met no error, whatever a #pragma message made it print.
      if (result.exit_status != 0 || finding.severity == Severity::note) {
        built_.findings.push_back(finding);
      }
    }
    if (result.exit_status == 0) return;
    built_.failed = true;
    if (result.output.find("No space left on device") != std::string::npos) {
      throw Error("the compiler ran out of disk space in " + workshop_.path("").string());
    }
    if (!result.timed_out && !result.filled_scratch && has_error(findings)) return;
    built_.stopped = true;
    built_.findings.push_back({.kind = FindingKind::compile, .message = cause_of_stop(result)});
  }

  std::string cause_of_stop(const ProcessResult& result) const {
    if (result.timed_out) {
      return fmt::format("compiling took longer than the limit of {} seconds",
                         (request_.sandboxed ? kSandboxedToolTimeLimit : kToolTimeLimit).count());
    }
    if (result.filled_scratch) return "compiling wrote more than the limit allows";
    const Words lines = split_lines(trim(result.output));
    const std::string words = lines.empty() ? fmt::format("status {}", result.exit_status) : lines.back();
    return "the compiler stopped: " + shown_diagnostics(words, sources_);
  }

  const CompileRequest& request_;
  const SourceSet& sources_;
  Workshop workshop_;
  std::string nvcc_, host_compiler_;
  Built built_;
};

}  // namespace

Built build(const Toolkit& toolkit, const CompileRequest& request, const SourceSet& sources,
            const std::string& trailer) {
  const bool launched_by_us = request.entry && request.entry->kind == Entry::Kind::kernel;
  return Builder(toolkit, request, sources, trailer).make(launched_by_us);
}

Built build_ptx(const Toolkit& toolkit, const CompileRequest& request, const SourceSet& sources,
                const std::string& trailer) {
  return Builder(toolkit, request, sources, trailer).make(true);
}

Words build_options(const CompileRequest& request, const SourceSet& sources) {
  return nvcc_options(request, sources) + link_options(request, sources) + request.defines;
}

}  // namespace workbook
