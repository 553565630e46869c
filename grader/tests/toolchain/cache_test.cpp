#include "toolchain/cache.hpp"

#include <doctest/doctest.h>

#include "tests/toolchain/desk.hpp"

namespace workbook::testing {

TEST_CASE("an unchanged source runs no tool, and a damaged entry is made again") {
  const Desk desk;
  const Toolkit real = find_toolkit();
  const ScopedVariable cache("WORKBOOK_CACHE", desk.path("cache"));
  const Toolkit counting = {scripted_nvcc(desk, "exec '" + real.nvcc.string() + "' \"$@\""),
                            "13.0"};
  create_symlink(real.nvcc.parent_path() / "ptxas", desk.path("bin/ptxas"));
  const CompileRequest request =
      desk.cell("__global__ void scale(float*, float*, int) { int idle; }");
  const Compiled first = compile(counting, request), second = compile(counting, request);
  CHECK(read_file(desk.path("runs")).size() == 1);
  CHECK_MENTIONS(told(second), "answer.cu:1: compile note");
  CHECK(second.modules.at(0).ptx == first.modules.at(0).ptx);

  for (const auto& file : std::filesystem::recursive_directory_iterator(desk.path("cache"))) {
    if (file.is_regular_file()) resize_file(file.path(), file.file_size() / 2);
  }
  CHECK(compile(counting, request).kernel_symbol == first.kernel_symbol);
  CHECK(read_file(desk.path("runs")).size() == 2);
}

TEST_CASE("trimming removes the longest unused files, and spares those in use") {
  const Desk desk;
  const auto now = std::filesystem::file_time_type::clock::now();
  for (const int hours : {0, 2, 3}) {
    last_write_time(desk.write(std::to_string(hours), "1234"), now - std::chrono::hours(hours));
  }
  trim_cache(desk.path(""), 8);
  CHECK(exists(desk.path("2")));
  CHECK_FALSE(exists(desk.path("3")));
  trim_cache(desk.path(""), 0);
  CHECK(exists(desk.path("0")));
  CHECK_FALSE(exists(desk.path("2")));
}

}  // namespace workbook::testing
