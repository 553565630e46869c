#include "ptx/async_copy.hpp"

#include <doctest/doctest.h>

namespace workbook::ptx {

TEST_CASE("a plain copy reads only the source's bytes, and fills the rest with zeros") {
  CHECK(with_plain_copies("cp.async.ca.shared.global [a+8],\n[b], 8; cp.async.wait_group 2;x") ==
        "{ .reg .b32 %copied<4>; ld.global.v2.b32 {%copied0, %copied1}, [b]; "
        "st.shared.v2.b32 [a+8], {%copied0, %copied1}; }\n x");
  CHECK(with_plain_copies("cp.async.ca.shared.global [a], [b], 4, 2;") ==
        "{ .reg .b32 %copied<4>; ld.global.u8 %copied0, [b+0]; st.shared.u8 [a+0], %copied0; "
        "ld.global.u8 %copied0, [b+1]; st.shared.u8 [a+1], %copied0; "
        "mov.b32 %copied0, 0; st.shared.u8 [a+2], %copied0; "
        "mov.b32 %copied0, 0; st.shared.u8 [a+3], %copied0; }");
}

TEST_CASE("any other form of cp.async is left for ptxas to refuse") {
  for (const std::string text :
       {"@p cp.async.commit_group;", "cp.async.ca.shared.global [a], [b], 4, n;",
        "cp.async.ca.shared.global [a], [b], 3;", "cp.async.bulk.commit_group;",
        "cp.async.wait_group"}) {
    CHECK(with_plain_copies(text) == text);
  }
}

}  // namespace workbook::ptx
