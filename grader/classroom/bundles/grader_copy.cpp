#include "classroom/bundles/grader_copy.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>

#include "course/course.hpp"
#include "process/process.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/installation.hpp"
#include "text/strings.hpp"

namespace workbook::classroom {
namespace {

namespace fs = std::filesystem;

/// The other machine's own: those of its compiler, which what it compiles must share with the
/// grader, and libarchive, which would bring 40 MB of others with it.
constexpr std::string_view kSystemLibraries[] = {"ld-linux", "libc.so",       "libm.so",
                                                 "libdl.so", "libpthread.so", "libstdc++",
                                                 "libgcc_s", "libarchive"};

fs::path scripts_folder() {
  const std::optional<fs::path> home = stock_course_dir();
  if (!home || !exists(*home / "scripts/setup.sh")) {
    throw Error(
        "this grader has been moved away from its scripts/: use a checkout or an installation");
  }
  return *home / "scripts";
}

/// The libraries that this program names, whose versions differ from one distribution to the next.
void add_libraries(Bundle& bundle) {
  const char* names = nullptr;
  for (const ElfW(Dyn)* entry = _DYNAMIC; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) names = reinterpret_cast<const char*>(entry->d_un.d_ptr);
  }
  for (const ElfW(Dyn)* entry = _DYNAMIC; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag != DT_NEEDED) continue;
    const std::string name = names + entry->d_un.d_val;
    if (std::any_of(std::begin(kSystemLibraries), std::end(kSystemLibraries),
                    [&](std::string_view start) { return name.starts_with(start); })) {
      continue;
    }
    void* library = ::dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    link_map* loaded = nullptr;
    if (library == nullptr || ::dlinfo(library, RTLD_DI_LINKMAP, &loaded) != 0) {
      throw Error("cannot find the library " + name);
    }
    bundle.copy("carried/libraries/" + name, loaded->l_name);
    ::dlclose(library);
  }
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

Bundle portable_grader(bool with_build, const std::string& cuda_version) {
  Bundle bundle;
  bundle.add_templates("portable", {{"cuda_version", cuda_version}});
  bundle.copy("source/scripts", scripts_folder());
  if (const std::optional<Bundle> source = copy_of_grader_source()) {
    bundle.nest("source", *source);
  } else if (!with_build) {
    throw Error("this grader is installed without its source, so it can only carry its own build");
  }
  if (!with_build) return bundle;
  bundle.add("carried/bin/grader", without_symbols(running_program()), 0755);
  for (const fs::directory_entry& entry : fs::directory_iterator(library_dir())) {
    if (!entry.is_regular_file()) continue;
    bundle.add("carried/lib/cuda-workbook" / entry.path().filename(), without_symbols(entry), 0755);
  }
  add_libraries(bundle);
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
