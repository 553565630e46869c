// ./grade and its set-up, in a checkout whose "grader" is a script that CMake copies.
#include <doctest/doctest.h>
#include <elf.h>

#include <cstdlib>
#include <set>

#include "course/course.hpp"
#include "process/child.hpp"
#include "storage/assets.hpp"
#include "storage/files.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/run_grader.hpp"
#include "text/shell.hpp"
#include "text/strings.hpp"
#include "toolchain/compiler.hpp"

namespace workbook {
namespace {

namespace fs = std::filesystem;
using testing::contains;

struct ToyCheckout {
  ToyCheckout() {
    fs::create_directories(root / "cmake");
    for (const char* name : {"grade", "scripts", ".clangd"}) {
      fs::copy(testing::source_dir() / name, root / name, fs::copy_options::recursive);
    }
    write_file(root / "scripts/packages.txt", "build g++ g++\nbuild libc6-dev <stdio.h>\n");
    write_file(root / "CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.22)\nproject(toy NONE)\nadd_subdirectory(cmake "
               "objects)\n");
    write_file(root / "cmake/CMakeLists.txt",
               "add_custom_target(grader COMMAND cp ../../grader/main.sh ../grader)\n");
    write_file(home / "bin/nvdisasm", "#!/bin/sh\n", 0755);  // So that none is fetched.
    set_source(R"sh(echo "$WORKBOOK_COURSE|$PWD|$1|$(cat)"; exit 3)sh");
  }

  void set_source(const std::string& text) const {
    write_file(root / "grader/main.sh", "#!/bin/sh\n" + text + "\n", 0755);
  }
  ProcessRequest request() const {
    return {.arguments = {root / "grade", "two words"},
            .directory = home,
            .environment = {{"WORKBOOK_COURSE", ""},
                            {"WORKBOOK_NVCC", find_toolkit().nvcc},
                            {"PATH", (home / "bin").string() + ":" + std::getenv("PATH")}},
            .input = "typed"};
  }
  ProcessResult grade() const { return run_process(request()); }

  TemporaryFolder folder;
  fs::path home = canonical(folder.path());
  fs::path root = home / "Zoë's work, 1";
};

}  // namespace

TEST_CASE_FIXTURE(ToyCheckout, "./grade builds when it must, and is otherwise silent") {
  Child other(request());
  const ProcessResult first = grade();
  INFO(first.errors);
  CHECK(first.output == root.string() + "|" + home.string() + "|two words|typed\n");
  CHECK(first.exit_status == 3);
  CHECK(other.wait().output == first.output);
  CHECK(grade().errors.empty());

  set_source("echo changed");
  CHECK(grade().output == "changed\n");

  fs::rename(root, home / "moved");
  root = home / "moved";
  set_source("echo moved");
  CHECK(grade().output == "moved\n");

  fs::remove(root / "grader/main.sh");
  for (int time = 0; time < 2; ++time) {
    const ProcessResult broken = grade();
    CHECK(broken.exit_status == kExitError);
    CHECK(broken.output.empty());
  }
}

TEST_CASE_FIXTURE(ToyCheckout, "./grade begins with a starter, and never goes back to one") {
  const auto is_starter = [&] {
    return contains(read_file(root / "build/CMakeCache.txt"), "WORKBOOK_STARTER:BOOL=ON");
  };
  grade();
  CHECK(is_starter());
  ProcessRequest rest = request();
  rest.arguments = {root / "scripts/build", "grader"};
  CHECK(contains(run_process(rest).errors, "building the rest"));
  CHECK_FALSE(is_starter());
  set_source("echo changed");
  CHECK(grade().output == "changed\n");
  CHECK_FALSE(is_starter());
}

TEST_CASE_FIXTURE(ToyCheckout, "./grade asks apt for what is missing alone, and says so") {
  write_file(
      root / "scripts/packages.txt",
      "build g++ g++\nbuild no-program no-program\nbuild no-dev <no/header.h>\nci other other\n");
  write_file(home / "bin/sudo", "#!/bin/sh\nexec \"$@\"\n", 0755);
  write_file(home / "bin/apt-get", "#!/bin/sh\necho \"mock apt: $*\"; exit 100\n", 0755);
  const ProcessResult run = grade();
  INFO(run.errors);
  CHECK(run.exit_status == kExitError);
  CHECK(run.output.empty());
  CHECK(run.errors.starts_with("set-up: installing from the system's packages"));
  CHECK(contains(run.errors, "--no-install-recommends no-program no-dev\n"));
  CHECK(contains(run.errors, "as root, run: apt-get install no-program no-dev\n"));
}

TEST_CASE_FIXTURE(ToyCheckout, "./grade says what to do when sudo is refused") {
  write_file(root / "scripts/packages.txt", "build no-program no-program\n");
  write_file(home / "bin/id", "#!/bin/sh\necho 1000\n", 0755);
  for (const char* tool : {"sudo", "apt-get"})
    write_file(home / "bin" / tool, "#!/bin/sh\nexit 1\n", 0755);
  const ProcessResult run = grade();
  INFO(run.errors);
  CHECK(run.exit_status == kExitError);
  CHECK(contains(run.errors, "sudo was refused; as root, run: apt-get install no-program\n"));
  CHECK(contains(run.errors, "uv tool install cuda_workbook-"));

  ProcessRequest script = request();
  script.arguments = {root / "scripts/install-packages", "--if-root", "build"};
  CHECK(run_process(script).exit_status == 0);
  script.arguments[1] = "--check";
  CHECK(run_process(script).errors.starts_with("set-up: packages are missing; as root, run"));
}

TEST_CASE_FIXTURE(ToyCheckout, "./grade says what to do on macOS, as does a handout's") {
  write_file(home / "bin/uname", "#!/bin/sh\necho Darwin\n", 0755);
  write_file(home / "bin/readlink", "#!/bin/sh\necho illegal option >&2; exit 1\n", 0755);
  const auto check_advice = [&](const std::string& options) {
    const ProcessResult run = grade();
    INFO(run.errors);
    CHECK(run.exit_status == kExitError);
    CHECK(run.errors.starts_with("NVIDIA's compiler does not run on macOS"));
    CHECK(contains(run.errors, options + shell_quoted(root.string() + ":/workbook")));
  };
  check_advice("--name cuda-workbook -v ");

  fs::create_directories(root / ".grader/source");
  fs::rename(root / "scripts", root / ".grader/source/scripts");
  write_file(root / "grade", asset("classroom/assets/handout/grade"), 0755);
  write_file(root / ".grader/carried/bin/grader", std::string(18, ' ') + char{EM_X86_64});
  check_advice("--platform linux/amd64 -v ");
}

TEST_CASE_FIXTURE(ToyCheckout, "./grade builds with the system's tools while conda is active") {
  fs::create_directory(home / "conda-meta");
  for (const char* tool : {"g++", "cmake", "apt-get", "sudo"}) {
    write_file(home / "bin" / tool, "#!/bin/sh\necho conda >&2; exit 1\n", 0755);
  }
  write_file(root / "cmake/CMakeLists.txt",
             "enable_language(CXX)\n" + read_file(root / "cmake/CMakeLists.txt"));
  ProcessRequest in_conda = request();
  in_conda.environment["CXX"] = home / "bin/x86_64-conda-linux-gnu-c++";
  const ProcessResult run = run_process(in_conda);
  INFO(run.errors);
  CHECK(run.exit_status == 3);
  CHECK_FALSE(contains(run.errors, "conda"));
}

TEST_CASE_FIXTURE(ToyCheckout,
                  "./grade fetches a missing nvdisasm, and works if it cannot" *
                      doctest::skip(find_program("nvdisasm") ||
                                    exists(find_toolkit().nvcc.replace_filename("nvdisasm")))) {
  fs::remove(home / "bin/nvdisasm");
  write_file(home / "bin/python3", "#!/bin/sh\n[ \"$3\" = --version ]\n", 0755);
  const ProcessResult offline = grade();
  CHECK(offline.exit_status == 3);
  CHECK(contains(offline.errors, "pip could not fetch nvdisasm"));
  CHECK(grade().errors.empty());

  write_file(home / "bin/python3", R"sh(#!/bin/bash
[[ $* == *--require-hashes* ]] || exit 0
mkdir -p "${!#}/nvidia/cu13/bin" && cp /bin/true "${!#}/nvidia/cu13/bin/nvdisasm"
)sh",
             0755);
  set_source("echo changed");
  CHECK(grade().output == "changed\n");
  CHECK(find_program(root / "build/tools/nvdisasm").has_value());
  set_source("echo again");
  CHECK_FALSE(contains(grade().errors, "nvdisasm"));
}

TEST_CASE_FIXTURE(ToyCheckout, "install-nvcc replaces no folder but its own") {
  const ProcessResult run =
      run_process({.arguments = {root / "scripts/install-nvcc", root / "grader"}});
  CHECK(run.exit_status == kExitError);
  CHECK(exists(root / "grader/main.sh"));
}

TEST_CASE_FIXTURE(ToyCheckout, "clangd finds no fault in CUDA, but for a real one" *
                                   doctest::skip(!find_program("clangd"))) {
  REQUIRE(grade().exit_status == 3);
  const auto is_clean = [&](const std::string& source) {
    write_file(root / "exercises/cell.cu", source);
    const std::vector<std::string> words{"clangd", "--check=exercises/cell.cu", "--check-lines=1"};
    return run_process({.arguments = words, .directory = root}).exit_status == 0;
  };
  const std::string solution = read_file(testing::source_dir() / "solutions/b-ragged-tail.cu");
  CHECK(is_clean(solution + read_file(testing::source_dir() / "solutions/shuffle-reduction.cu")));
  CHECK(is_clean(R"(#include <cooperative_groups.h>
__global__ void __cluster_dims__(2, 1, 1) k(int* p) {
  *p = __reduce_add_sync(~0u, *p) + cooperative_groups::this_cluster().block_rank();
})"));
  CHECK_FALSE(is_clean(solution + "__global__ void k(int* p) { *p = threadIdx.w; }\n"));
}

TEST_CASE("the pinned wheels are of the course's CUDA") {
  const std::string version = load_course(testing::source_dir()).cuda_version;
  CHECK(contains(read_file(testing::source_dir() / "scripts/nvcc-wheels.txt"),
                 "nvidia-cuda-nvcc==" + version + "."));
}

TEST_CASE("our wheel depends on the pinned wheels") {
  const auto pins = [](std::initializer_list<const char*> files) {
    std::set<std::string> found;
    for (const char* file : files) {
      for (const std::string& word : split_words(read_file(testing::source_dir() / file))) {
        const std::string pin = replace_all(replace_all(word, "\"", ""), ",", "");
        if (pin.starts_with("nvidia-")) found.insert(pin);
      }
    }
    return found;
  };
  const auto ours = pins({"pyproject.toml"});
  CHECK_FALSE(ours.empty());
  CHECK(ours == pins({"scripts/nvcc-wheels.txt", "scripts/nvdisasm-wheel.txt"}));
}

}  // namespace workbook
