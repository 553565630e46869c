#include "classroom/bundles/grader_copy.hpp"

#include "course/course.hpp"
#include "process/process.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/installation.hpp"
#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

namespace fs = std::filesystem;

fs::path scripts_folder() {
  const std::optional<fs::path> home = stock_course_dir();
  if (!home || !exists(*home / "scripts/setup.sh")) {
    throw Error(
        "this grader has been moved away from its scripts/: use a checkout or an installation");
  }
  return *home / "scripts";
}

/// The file as it is when it cannot be stripped.
std::string without_symbols(const fs::path& program) {
  const TemporaryFolder scratch;
  const fs::path stripped = scratch.path() / "stripped";
  const bool done =
      find_program("strip") &&
      run_process({.arguments = {"strip", "--strip-unneeded", "-o", stripped, program}})
              .exit_status == 0;
  return read_file(done ? stripped : program);
}

/// This build as `cmake --install` lays it out, but for the course.
Bundle copy_of_build(Carried carried) {
  const fs::path lib = "lib/cuda-workbook";
  Bundle bundle;
  const auto add_folder = [&](const fs::path& folder) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const fs::path name = entry.path().filename();
      const bool is_spare = name == "libblis.so.4" || name == "gpu-worker";
      if (is_spare && carried == Carried::small_build) continue;
      if (entry.is_directory()) {
        bundle.copy(lib / name, entry);
      } else {
        bundle.add(lib / name, without_symbols(entry), 0755);
      }
    }
  };
  bundle.add("bin/grader", without_symbols(running_program()), 0755);
  add_folder(library_dir());
  if (exists(library_dir() / "libraries")) return bundle;

  const TemporaryFolder libraries;
  ProcessRequest request{.arguments = {"bash", scripts_folder() / "carry-libraries",
                                       libraries.path(), running_program()}};
  for (const fs::directory_entry& entry : fs::directory_iterator(library_dir())) {
    if (entry.is_regular_file()) request.arguments.push_back(entry.path());
  }
  const ProcessResult result = run_process(request);
  if (result.exit_status != 0) throw Error("cannot copy the grader's libraries:\n" + result.errors);
  add_folder(libraries.path());
  return bundle;
}

}  // namespace

std::optional<Bundle> copy_of_grader_source() {
  const fs::path home = scripts_folder().parent_path();
  if (!exists(home / "CMakeLists.txt")) return std::nullopt;
  Bundle bundle;
  for (const char* name : {"CMakeLists.txt", "cmake", "scripts"}) bundle.copy(name, home / name);
  for (const fs::directory_entry& entry : fs::directory_iterator(home / "grader")) {
    const fs::path name = entry.path().filename();
    if (name != "tests" && name != "bench" && !is_junk({name})) bundle.copy("grader" / name, entry);
  }
  return bundle;
}

Bundle portable_grader(Carried carried, const std::string& cuda_version) {
  Bundle bundle;
  bundle.add_templates("portable", {{"cuda_version", cuda_version}});
  bundle.copy("source/scripts", scripts_folder());
  if (const std::optional<Bundle> source = copy_of_grader_source()) {
    bundle.nest("source", *source);
  } else if (carried == Carried::source) {
    throw Error("this grader is installed without its source, so it can only carry its own build");
  }
  if (carried != Carried::source) bundle.nest("carried", copy_of_build(carried));
  return bundle;
}

std::string fetched_nvcc_version() {
  constexpr std::string_view kPin = "nvidia-cuda-nvcc==";
  for (const std::string& word : split_words(read_file(scripts_folder() / "nvcc-wheels.txt"))) {
    if (word.starts_with(kPin)) return word.substr(kPin.size());
  }
  throw Error("scripts/nvcc-wheels.txt names no nvcc");
}

}  // namespace workbook::classroom
