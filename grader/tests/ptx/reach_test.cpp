#include "ptx/reach.hpp"

#include <doctest/doctest.h>

#include "ptx/parser.hpp"

namespace workbook::ptx {

TEST_CASE("a variable is used if an instruction or an initialiser names it") {
  const Module module = parse(R"(
    .global .u32 unused;
    .global .u32 loaded;
    .global .u32 passed_on;
    .global .u32 pointed_to;
    .global .u64 pointer = generic(pointed_to);
    .func helper() { .reg .b64 a; mov.u64 a, passed_on; }
    .entry k() { .reg .b32 r; .reg .b64 a; ld.global.u32 r, [loaded+0]; ld.global.u64 a, [pointer]; }
  )");
  CHECK(used_variables(module) == std::vector<bool>{false, true, true, true, true});
}

}  // namespace workbook::ptx
