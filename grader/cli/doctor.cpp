#include <fmt/core.h>

#include <functional>
#include <optional>
#include <utility>

#include "cli/command.hpp"
#include "cli/invocation.hpp"
#include "cli/shared_options.hpp"
#include "gpu/gpu_device.hpp"
#include "process/parallel.hpp"
#include "process/process.hpp"
#include "process/sandbox.hpp"
#include "report/terminal/layout.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/installation.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"
#include "toolchain/compiler.hpp"
#include "toolchain/host_compiler.hpp"
#include "toolchain/program.hpp"
#include "toolchain/sass.hpp"

namespace workbook::cli {
namespace {

/// Prints a line for each thing that the grader leans on, as soon as it has been examined.
class Checkup {
 public:
  /// `examine` describes the thing, or throws Error with the remedy. Returns whether it is there.
  bool needs(std::string_view thing, const std::function<std::string()>& examine) {
    const bool found = report(thing, examine, {"missing", Colour::bad});
    ready_ = ready_ && found;
    return found;
  }

  void may_use(std::string_view thing, const std::function<std::string()>& examine) const {
    report(thing, examine, {"note", Colour::warning});
  }

  int conclude() const {
    show("\n" + paragraph(ready_
                              ? fmt::format("All is ready. Start with: {}", command_text({"list"}))
                              : "The grader cannot work until what is missing is mended.",
                          style_));
    return ready_ ? kExitPassed : kExitError;
  }

 private:
  bool report(std::string_view thing, const std::function<std::string()>& examine,
              const Span& if_absent) const {
    try {
      print({"ok", Colour::good}, thing, examine());
      return true;
    } catch (const Error& error) {
      print(if_absent, thing, error.what());
      return false;
    }
  }

  void print(const Span& state, std::string_view thing, const std::string& detail) const {
    constexpr std::size_t kStateWidth = 9, kThingWidth = 14;
    const std::string indent(kStateWidth + kThingWidth, ' ');
    std::string lead =
        style_.paint(state.colour, padded(state.text, kStateWidth)) + padded(thing, kThingWidth);
    for (const std::string& line : split_lines(detail)) {
      const std::string start = std::exchange(lead, indent);
      // An indented line is a command to copy, or a compiler's.
      show(line.starts_with("  ") ? start + terminal_safe_line(line) + "\n"
                                  : wrapped({{line}}, style_, {start, indent}));
    }
  }

  Style style_ = style_of(stdout);
  bool ready_ = true;
};

std::string describe_host_compiler() {
  const std::filesystem::path compiler = find_host_compiler();
  return fmt::format("{}, {}", trim(run_process({{compiler, "-dumpversion"}}).output),
                     compiler.string());
}

std::string describe_cache() {
  const TemporaryFolder writable(cache_dir());
  return cache_dir();
}

/// From a new folder, so that the cache cannot answer for the compiler.
std::string try_compiling(const Toolkit& toolkit, bool sandboxed) {
  const TemporaryFolder folder;
  const std::filesystem::path source = folder.path() / "trial.cu";
  write_file(source, kTrialProgram);
  const Compiled trial = compile(toolkit, {.sources = {source}, .sandboxed = sandboxed});
  if (!trial.ok()) throw Error("a small program does not compile:\n" + trial.diagnostics);
  return "a small program compiles and links";
}

std::string describe_marking_cuda(const Course& course, const Toolkit& toolkit) {
  if (is_course_cuda(course, toolkit.version)) return "this is the CUDA that the course marks with";
  throw Error(fmt::format("the course marks with CUDA {}, so results here could differ",
                          course.cuda_version));
}

std::string describe_nvdisasm(const Toolkit& toolkit) {
  if (const auto nvdisasm = find_nvdisasm(toolkit)) return *nvdisasm;
  throw Error(fmt::format("none, so --profile lists PTX alone. {}", kHowToGetNvdisasm));
}

std::string describe_gpu(const std::string& toolkit_version) {
  const gpu::Probe probe = gpu::probe(toolkit_version);
  if (probe.card) return probe.card->describe() + probe.card->shortcomings();
  throw Error(probe.problem + "\nOnly bench and --device gpu need one.");
}

std::string describe_sandbox() {
  SandboxSupport sandbox = available_sandbox();
  if (sandbox.kind != SandboxKind::none) return std::move(sandbox.description);
  throw Error(fmt::format("none: {}. Only mark needs one.", sandbox.description));
}

int run_doctor(const Arguments& arguments) {
  if (arguments.has("--print-nvcc")) {
    show(find_toolkit().nvcc.string() + "\n");
    return kExitPassed;
  }
  Checkup checkup;
  Toolkit toolkit;
  std::optional<Course> course;
  checkup.needs("grader", [] {
    return fmt::format("{}, with its runtime in {}", grader_version(),
                       shown_path(stand_in_runtime().parent_path()));
  });
  checkup.needs("course", [&] {
    course = open_course(arguments);
    return fmt::format("{} in {}", counted(course->cells.size(), "cell"), course->root.string());
  });
  bool can_compile = checkup.needs("cache", describe_cache);
  can_compile &= checkup.needs("g++", describe_host_compiler);
  can_compile &= checkup.needs("nvcc", [&] {
    toolkit = find_toolkit();
    return fmt::format("{}, {}", toolkit.version, toolkit.nvcc.string());
  });
  if (can_compile)
    can_compile = checkup.needs("compiling", [&] { return try_compiling(toolkit, false); });
  if (can_compile && course && !course->cuda_version.empty()) {
    checkup.may_use("CUDA version", [&] { return describe_marking_cuda(*course, toolkit); });
  }
  checkup.may_use("nvdisasm", [&] { return describe_nvdisasm(toolkit); });
  checkup.may_use("GPU", [&] { return describe_gpu(toolkit.version); });
  checkup.may_use("sandbox", [&] {
    std::string sandbox = describe_sandbox();
    if (can_compile) try_compiling(toolkit, true);
    return sandbox;
  });
  checkup.may_use("machine", [] {
    return fmt::format("{} and {} MB of memory", counted(allowed_cores(), "core"),
                       allowed_memory() >> 20);
  });
  return checkup.conclude();
}

}  // namespace

Command doctor_command() {
  return {.name = "doctor",
          .summary = "Say what is installed and what is missing",
          .options = {{"--print-nvcc", Option::Count::flag, "", "Print only the path of nvcc"},
                      course_option()},
          .examples = {"grader doctor"},
          .run = run_doctor};
}

}  // namespace workbook::cli
