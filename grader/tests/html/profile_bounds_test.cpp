// What a page keeps of a profile that is too large for it.
#include <doctest/doctest.h>

#include "page/page.hpp"
#include "report/terminal/layout.hpp"
#include "tests/support/estimated_cell.hpp"
#include "tests/support/run_grader.hpp"

namespace workbook::testing {
namespace {

std::string page_of_program(const ProgramResult& program, std::size_t copies = 1) {
  return page::to_html({.sections = {copies, page::program_section(program, {})}});
}

TEST_CASE("a page cuts an unrolled line's code before a short line's") {
  const std::vector<std::string> unrolled(100'000, "fma.rn.f32 %f1, %f2, %f3, %f1");
  const std::string html = page_of_program(
      {.listings = {{"k", {{{"a.cu", 1}, unrolled, unrolled}, {{"a.cu", 2}, {"ret"}, {"EXIT"}}}}}});
  CHECK(html.size() < page::kMostPageBytes);
  CHECK(contains(html, R"("sass":{"kept":["EXIT"],"more":0})"));
  CHECK(contains(html, R"(%f1"],"more":9)"));
}

TEST_CASE("a page with many kernels, whose names and code all need escaping, stays small") {
  const std::string name = repeated("<", 1000);
  ProgramResult program;
  for (std::uint32_t i = 0; i < 30; ++i) {
    program.run.launches.push_back(estimated_launch(std::to_string(i) + name, i + 1, 1e-3));
    program.listings.push_back({name, {20, {{name, 1}, {2, name}, {2, name}}}});
  }
  for (const std::size_t copies : {1, 20}) {
    const std::string html = page_of_program(program, copies);
    CHECK(html.size() < page::kMostPageBytes);
    CHECK(contains(html, "Not shown: "));
  }
}

TEST_CASE("a run without a profile has none on its page") {
  CHECK_FALSE(contains(page_of_program({.run = {.launches = {{.kernel = "k"}}}}), R"("profile":)"));
}

}  // namespace
}  // namespace workbook::testing
