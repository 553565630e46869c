// DWARF derives from a student's source, so any bytes there must be survived.
#include <doctest/doctest.h>

#include <random>

#include "debug/dwarf_process.hpp"
#include "debug/session.hpp"
#include "sim/simulator.hpp"
#include "storage/error.hpp"
#include "tests/support/paths.hpp"
#include "toolchain/compiler.hpp"

namespace workbook::testing {
namespace {

/// With a few of the bytes of its sections changed.
std::string with_damaged_dwarf(std::string ptx, std::mt19937& random) {
  const std::size_t start = ptx.find(".section");
  for (int changes = 1 + static_cast<int>(random() % 8); changes > 0; --changes) {
    const std::size_t byte = ptx.find(".b8 ", start + random() % (ptx.size() - start));
    if (byte == std::string::npos) continue;
    const std::size_t end = ptx.find_first_not_of("0123456789", byte + 4);
    ptx.replace(byte + 4, end - byte - 4, std::to_string(random() % 256));
  }
  return ptx;
}

/// How many steps a thread of `paths` takes; nothing if the DWARF is refused.
std::optional<std::size_t> steps_of_paths(const Compiled& program, const std::string& ptx) try {
  const debug::DebugModule module({ptx, program.files}, program.texts, debug::read_dwarf(ptx));
  const auto device = sim::make_simulator();
  const Module loaded = device->load(module.source());
  const Launch launch{.block = {8}, .arguments = {Bytes(sizeof(int))}};
  debug::ThreadTrace trace{.block = launch.block, .thread = {{0, 0, 0}, {1, 0, 0}}};
  debug::Provenance provenance;
  std::uint64_t work = 1'000'000;
  debug::Session session(module, launch, &provenance, work);
  session.record(trace, {.most_steps = 1000, .lanes = true, .shared_memory = true});
  session.run(*device, loaded.id, "_Z5pathsi");
  CHECK(trace.ending == debug::ThreadTrace::Ending::returned);
  return trace.steps.size();
} catch (const Error&) {
  return std::nullopt;
}

void survive_damage(int rounds) {
  const Compiled program =
      compile(find_toolkit(), {.sources = {source_dir() / "grader/tests/trace/data/styles.cu"},
                               .defines = {"SIZE=2"},
                               .unoptimised = true,
                               .ptx_only = true});
  REQUIRE(program.ok());
  const std::string& ptx = program.modules.at(0).ptx;
  CHECK(steps_of_paths(program, ptx).value_or(0) > 30);
  std::mt19937 random(rounds);
  int traced = 0;
  for (int round = 0; round < rounds; ++round)
    traced += steps_of_paths(program, with_damaged_dwarf(ptx, random)).value_or(0) > 20 ? 1 : 0;
  CHECK(traced > rounds / 2);
  CHECK_THROWS_AS(debug::read_dwarf(".section .debug_info { .b8 1, nonsense"), Error);
}

TEST_CASE("damaged DWARF costs only variables") { survive_damage(40); }

TEST_CASE("much damaged DWARF costs only variables" * doctest::test_suite("slow")) {
  survive_damage(2000);
}

}  // namespace
}  // namespace workbook::testing
