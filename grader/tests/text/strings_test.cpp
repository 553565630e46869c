#include "text/strings.hpp"

#include <doctest/doctest.h>

namespace workbook {

TEST_CASE("numbers are blanked, but not the digits of a name") {
  CHECK(without_numbers("128 loads of float4, 2.5 a warp (int32)") ==
        "N loads of float4, N.N a warp (int32)");
}

}  // namespace workbook
