#include "ptx/outline.hpp"

#include <doctest/doctest.h>

namespace workbook::ptx {
namespace {

constexpr std::string_view kModule = R"(// Cuda compilation tools, release 12.6, V12.6.85
.version 8.5
.target sm_75, debug
.extern .func (.param .b32 result) far
(.param .b32 x);
.global .attribute(.managed) .align 4 .b8 table[2] = {1, 2};
.global .u64 chosen = k;
.visible .entry k(.param .u64 p) .maxntid 32, 1, 1 {
  .loc 1 7 3
  { no such ( instruction } // }
}
.file 1 "a {b}.cu"
.section .debug_str { .b8 0 }
)";

}  // namespace

TEST_CASE("a module's statements are found, whatever its functions hold") {
  using Kind = Statement::Kind;
  const std::vector<Statement> statements = outline(kModule);
  std::vector<std::pair<Kind, std::string_view>> found;
  found.reserve(statements.size());
  for (const Statement& statement : statements) found.emplace_back(statement.kind, statement.name);
  REQUIRE(found == decltype(found){{Kind::header, ""},
                                   {Kind::header, ""},
                                   {Kind::prototype, "far"},
                                   {Kind::variable, "table"},
                                   {Kind::variable, "chosen"},
                                   {Kind::kernel, "k"},
                                   {Kind::other, ""},
                                   {Kind::other, ""}});
  CHECK(statements[2].linkage == Statement::Linkage::external);
  CHECK(statements[3].text.ends_with("{1, 2};"));
  CHECK(std::string(statements[4].initialiser) == "k");
  CHECK(statements[5].heading.ends_with(".maxntid 32, 1, 1 "));
}

TEST_CASE("the line table and nvcc's release are read") {
  const LineTable table = line_table(kModule);
  CHECK(table.files.at(1) == "a {b}.cu");
  REQUIRE(table.rows.size() == 1);
  CHECK(table.rows[0].offset == kModule.find(".loc"));
  CHECK(table.rows[0].line == 7);
  CHECK(cuda_release(kModule) == 12060);
  CHECK(cuda_release(".version 9.0 // Cuda compilation tools, release 11.0") == std::nullopt);
}

}  // namespace workbook::ptx
