// What the machine does to the compiler or its cache is never the source's fault.
#include <doctest/doctest.h>

#include "storage/error.hpp"
#include "tests/toolchain/source_folder.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/tool_failure.hpp"

namespace workbook::testing {

TEST_CASE("a part of the cache is refused once it is cut short, changed or swapped") {
  const SourceFolder files;
  const ScopedVariable cache("WORKBOOK_CACHE", files.path("cache"));
  const CacheEntry entry({"one"}), other({"other"});
  entry.write("program", "its bytes", 0755);
  other.write("program", "its bytes", 0755);
  CHECK(entry.read("program") == "its bytes");
  CHECK(entry.has_program("program"));
  const std::string whole = read_file(entry.path("program"));
  for (const std::string& damaged : {std::string(), whole.substr(0, whole.size() - 1),
                                     "I" + whole.substr(1), read_file(other.path("program"))}) {
    write_file(entry.path("program"), damaged, 0755);
    CHECK_FALSE(entry.has_program("program"));
  }
}

TEST_CASE("a tool that the machine ended is told from one that the source made fail") {
  const auto fault = [](const char* output) {
    return machine_fault_in({.exit_status = 1, .output = output});
  };
  CHECK_MENTIONS(fault("Killed\n"), "killed from outside");
  CHECK_MENTIONS(fault("Hangup\n"), "Hangup");
  CHECK_MENTIONS(fault("g++: fatal error: Terminated signal terminated program cc1plus\n"),
                 "Terminated");
  CHECK_MENTIONS(fault("nvcc error   : 'cicc' died due to signal 2 \n"), "Interrupt");
  CHECK_MENTIONS(fault("collect2: fatal error: ld terminated with signal 9 [Killed]\n"), "killed");
  CHECK_MENTIONS(fault("a.cu:1: fatal error: error writing to a.s: No space left on device\n"),
                 "disk");
  CHECK(fault("a.cu(1): error: expected a \";\"\n  puts(\"No space left on device\")\n").empty());
  CHECK(fault("nvcc error   : 'cicc' died due to signal 11 (Invalid memory reference)\n").empty());
}

TEST_CASE("a compile that was ended from outside is an error, and is not remembered") {
  const SourceFolder files;
  const Toolkit real = find_toolkit();
  const ScopedVariable cache("WORKBOOK_CACHE", files.path("cache"));
  const std::string spared = files.path("spared");
  const Toolkit toolkit = {scripted_nvcc(files, "test -e '" + spared + "' || kill -HUP $$\nexec '" +
                                                    real.nvcc.string() + "' \"$@\""),
                           "13.0"};
  create_symlink(real.nvcc.parent_path() / "ptxas", files.path("bin/ptxas"));
  const CompileRequest request = files.cell("__global__ void scale(float*, float*, int) {}");
  CHECK_THROWS_WITH_AS(compile(toolkit, request), "nvcc was ended from outside (Hangup)", Error);
  files.write("spared", "");
  CHECK(compile(toolkit, request).ok());
}

}  // namespace workbook::testing
