#include "ptx/parser.hpp"

#include <doctest/doctest.h>

#include "ptx/register_use.hpp"

namespace workbook::ptx {
namespace {

Function kernel_with(const std::string& body) {
  return parse(".entry k() { .reg .b32 %r<9>; .reg .pred p;\n" + body + "}").functions.at(0);
}

}  // namespace

TEST_CASE("an inner register hides an outer one, and so does a label") {
  const Function kernel = kernel_with(
      "mov.b32 %r1, 1; { .reg .b32 %r1; bra L; L: mov.b32 %r1, 2; } { bra L; L: mov.b32 %r1, 3; }");
  const auto first_operand = [&](int i) { return kernel.instructions.at(i).operands.at(0).index; };
  CHECK(first_operand(0) != first_operand(2));
  CHECK(first_operand(0) == first_operand(4));
  CHECK(first_operand(1) == 2);
  CHECK(first_operand(3) == 4);
}

TEST_CASE("literals are read in every base, and in expressions") {
  const auto operands = kernel_with("x 0x1F, 017, 0b101, -1, (1 << 4) + 2 * 3, 0f3F800000, -1.5e0;")
                            .instructions.at(0)
                            .operands;
  std::vector<std::uint64_t> values;
  values.reserve(operands.size());
  for (const Operand& operand : operands) values.push_back(literal_bits(operand, Type::b32));
  CHECK(values == std::vector<std::uint64_t>{31, 15, 5, UINT64_MAX, 22, 0x3f800000, 0xbfc00000});
}

TEST_CASE("the target and the tuning directives are kept") {
  const Module module = parse(
      ".version 9.0 .target sm_90a, debug\n.entry k() .maxntid 16, 8, 1 .minnctapersm 2\n"
      ".pragma \"nounroll\"; .explicitcluster { ret; }");
  CHECK(module.version == "9.0");
  CHECK(module.targets == std::vector<std::string>{"sm_90a", "debug"});
  CHECK(module.functions.at(0).max_threads == 128);
  CHECK(module.functions[0].tuning == decltype(Function::tuning){{"maxntid", {16, 8, 1}},
                                                                 {"minnctapersm", {2}},
                                                                 {"explicitcluster", {}}});
}

TEST_CASE("an initialiser may be short, and may hold addresses") {
  const Module module =
      parse(".global .b8 x[64] = {1, 2}; .global .u64 y[2] = {0, generic(x)+32};");
  CHECK(module.variables.at(0).bytes == 64);
  CHECK(module.variables.at(0).initial == "\1\2");
  const Relocation& relocation = module.variables.at(1).relocations.at(0);
  CHECK(relocation.offset == 8);
  CHECK(relocation.target.index == 0);
  CHECK(relocation.target.value == 32);
}

TEST_CASE("lanes rejoin at the post-dominator, even with a cold block after it") {
  const ControlFlow flow = control_flow_of(
      kernel_with("@p bra COLD; mov.b32 %r1, 1; JOIN: mov.b32 %r2, 2; ret; COLD: bra JOIN;"));
  CHECK(flow.blocks.at(flow.blocks.at(0).join).begin == 2);
}

TEST_CASE("a register that only one path sets may be read unset") {
  const Function kernel =
      kernel_with("mov.b32 %r1, 1; @p bra L; mov.b32 %r2, 2; L: add.s32 %r3, %r1, %r2;");
  const auto uses = register_use_of(kernel, control_flow_of(kernel));
  const auto& operands = kernel.instructions.at(3).operands;
  CHECK_FALSE(uses.at(operands.at(1).index).read_unset_at);
  CHECK(uses.at(operands.at(2).index).read_unset_at == 3);
}

TEST_CASE("malformed and absurd text is refused with its line") {
  CHECK_THROWS_WITH_AS(parse("\n.global .b8 x[1] = {1, 2};"),
                       "line 2 of the PTX, at `;`: the initialiser is too long", ParseError);
  CHECK_THROWS_AS(parse(".entry k() {"), ParseError);
  CHECK_THROWS_AS(parse(".global .b8 x[99999999999][99999999999];"), ParseError);
  CHECK_THROWS_AS(kernel_with(std::string(1000, '{')), ParseError);
  CHECK_THROWS_AS(kernel_with("x " + std::string(1000, '(')), ParseError);
}

}  // namespace workbook::ptx
