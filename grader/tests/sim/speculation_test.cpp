// Seeded random kernels give the same results in the exact pass, and speculatively on any number of
// threads, with the memo on.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <random>

#include "device/finding_json.hpp"
#include "sim/simulator.hpp"
#include "tests/sim/pass_watcher.hpp"

namespace workbook::sim {
namespace {

constexpr std::uint32_t kArrayBytes = 64 << 10;
constexpr const char* kArrayNames[] = {"filled", "fresh", "totals"};

/// Mostly each thread keeps to its own elements, so that one stray access decides the verdict.
class GridKernel {
 public:
  explicit GridKernel(std::uint32_t seed) : random_(seed) {
    blocks = 1 + pick(12);
    threads = pick(3) == 0 ? 40 : 64;
    width_ = 1U << pick(4);
    add(".version 8.0 .target sm_75 .address_size 64 .file 1 \"grid.cu\"");
    add(".entry grid(.param .u64 filled, .param .u64 fresh, .param .u64 totals) {");
    add(".reg .b32 %t, %b, %i, %k, %v<2>; .reg .b64 %a, %w; .reg .f32 %f; .reg .pred %p;");
    add("mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mad.lo.u32 %v0, %b, 77, %t; mov.u32 %v1, 3;");
    add("mov.u64 %w, 5; mov.u32 %k, 0;");
    // Only a long launch is given to several threads.
    if (pick(2) == 0) add("busy: add.u32 %k, %k, 1; setp.lt.u32 %p, %k, 1500; @%p bra busy;");
    for (std::uint32_t line = 1, lines = 1 + pick(6); line <= lines; ++line) {
      add(fmt::format(".loc 1 {} 1 mov.u32 %k, 0; round{}:", line, line));
      const bool loops = pick(3) == 0;
      for (std::uint32_t accesses = 1 + pick(2); accesses > 0; --accesses) add_access();
      if (pick(2) == 0) add("bar.sync 0;");
      if (loops)
        add(fmt::format("add.u32 %k, %k, 1; setp.lt.u32 %p, %k, 3; @%p bra round{};", line));
    }
    add("ret; }");
  }

  std::string text;
  std::uint32_t blocks, threads;

 private:
  std::uint32_t pick(std::uint32_t choices) { return random_() % choices; }
  void add(const std::string& line) { text += line + "\n"; }

  void add_index() {
    const char* const within_block[] = {
        "xor.b32 %i, %t, 1;", "sub.u32 %i, 63, %t;",  "shr.u32 %i, %t, 1;", "add.u32 %i, %t, 1;",
        "mov.u32 %i, 5;",     "and.b32 %i, %v0, 63;", "add.u32 %i, %t, %k;"};
    add(pick(5) != 0 ? "mov.u32 %i, %t;" : within_block[pick(std::size(within_block))]);
    if (pick(16) != 0) add("mad.lo.u32 %i, %b, 64, %i;");
    if (pick(4) == 0) add("mad.lo.u32 %i, %k, 1024, %i;");
  }

  void add_access() {
    const std::uint32_t operation = pick(16);
    const bool atomic = operation >= 13;
    const std::uint32_t bytes = atomic ? 4 : pick(8) == 0 ? 1U << pick(4) : width_;
    add_index();
    const std::uint32_t array = pick(12) == 0 ? pick(3) : atomic ? 2 : operation < 6 ? 0 : pick(2);
    add(fmt::format("ld.param.u64 %a, [{}]; mad.wide.u32 %a, %i, {}, %a;", kArrayNames[array],
                    std::max(bytes, width_)));
    if (pick(40) == 0) add(fmt::format("add.u64 %a, %a, {};", kArrayBytes - 64 * bytes));
    const char* const masks[] = {"setp.lt.u32 %p, %t, 21;",
                                 "and.b32 %i, %v0, 2; setp.eq.u32 %p, %i, 0;"};
    add("cvt.rn.f32.u32 %f, %v0;");
    add(std::string(pick(4) == 0 ? masks[pick(2)] : "setp.eq.u32 %p, %t, %t;") + " @%p");
    const char* const value = bytes == 8 ? "%w" : pick(2) == 0 ? "%v0" : "%v1";
    const char* const atomics[] = {"red.global.add.f32 [%a], %f;", "red.global.add.u32 [%a], %v0;",
                                   "atom.global.add.u32 %v0, [%a], 1;"};
    const char* const cached = pick(30) == 0 ? ".nc" : "";
    add(atomic          ? atomics[operation - 13]
        : operation < 6 ? fmt::format("ld.global{}.u{} {}, [%a];", cached, 8 * bytes, value)
                        : fmt::format("st.global.u{} [%a], {};", 8 * bytes, value));
  }

  std::mt19937 random_;
  std::uint32_t width_;
};

struct Passes {
  std::uint32_t launches = 0, speculative = 0, from_memo = 0, with_race = 0;
};

/// Some launches, fills and downloads, in two streams that are mostly ordered.
nlohmann::ordered_json outcome_of(const GridKernel& kernel, std::uint32_t seed, unsigned threads,
                                  FastPaths fast_paths, Passes& passes) {
  PassWatcher watcher;
  const auto device = make_simulator({.threads = threads, .monitor = &watcher}, fast_paths);
  const Module module = device->load({kernel.text});
  REQUIRE_MESSAGE(module.findings.empty(), module.findings[0].message);
  Launch launch{
      .module = module.id, .kernel = "grid", .grid = {kernel.blocks}, .block = {kernel.threads}};
  std::vector<DevicePointer> arrays;
  for (const char* name : kArrayNames) {
    const auto pointer =
        std::as_bytes(std::span(&arrays.emplace_back(*device->allocate(kArrayBytes, name, 0)), 1));
    launch.arguments.emplace_back(pointer.begin(), pointer.end());
  }
  Bytes bytes(kArrayBytes);
  for (std::uint32_t i = 0; i < kArrayBytes; ++i)
    bytes[i] = static_cast<std::byte>(i * 7 + i / 256);
  const Bytes input = bytes;
  device->write(arrays[0], input, {});
  device->fill(arrays[2], std::byte{}, kArrayBytes, {});

  std::mt19937 random(seed);
  nlohmann::ordered_json outcome;
  std::vector<std::uint32_t> ticks(2);
  const bool resets = random() % 2 == 0;
  const auto next_order = [&](bool ordered) {
    const std::uint32_t stream = ordered ? 0 : 1;
    ++ticks[stream];
    return StreamOrder{stream, {ordered ? ticks[0] : ticks[0] - 1, ticks[1]}};
  };
  for (int round = 0; round < 5; ++round) {
    if (resets) {
      device->write(arrays[0], input, next_order(true));
      device->fill(arrays[2], std::byte{}, kArrayBytes, next_order(true));
    }
    launch.order = next_order(true);
    const LaunchResult result = device->launch(launch);
    REQUIRE(result.status == LaunchStatus::completed);
    const PassWatcher::Pass pass = watcher.take();
    ++passes.launches;
    passes.speculative += pass == PassWatcher::Pass::speculative ? 1 : 0;
    passes.from_memo += pass == PassWatcher::Pass::none ? 1 : 0;
    passes.with_race += has_error(result.findings, FindingKind::race) ? 1 : 0;
    for (Finding finding : result.findings) {
      // The exact pass names whoever first made an unwritten load, in any launch.
      if (finding.kind == FindingKind::uninitialized)
        finding = {.kind = finding.kind, .count = finding.count};
      outcome["findings"].push_back(finding);
    }
    for (const CounterField& field : kCounterFields) {
      outcome[std::string(field.name)].push_back(*result.record.counters.*field.member);
    }
  }
  // Work in another stream, which has not waited for the last launch.
  for (int probe = 0; probe < 12; ++probe) {
    const DevicePointer at = arrays[random() % 3] + random() % (random() % 2 == 0 ? 1024 : 16384);
    device->record_access(at, 1 + random() % 8,
                          probe % 2 == 0 ? AccessType::load : AccessType::store, next_order(false));
    outcome["copy races"].push_back(device->take_transfer_findings().size());
  }
  launch.order = next_order(false);
  outcome["launch races"] = has_error(device->launch(launch).findings, FindingKind::race);

  for (const DevicePointer array : arrays) {
    device->read(bytes, array, {});
    outcome["memory"].push_back(
        std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), kArrayBytes}));
    for (const UnwrittenRange& range : device->unwritten(array)) {
      outcome["unwritten"].push_back({range.offset, range.bytes});
    }
  }
  return outcome;
}

void compare_passes(std::uint32_t first_seed, std::uint32_t kernels) {
  Passes plain, quick;
  for (std::uint32_t seed = first_seed; seed < first_seed + kernels; ++seed) {
    const GridKernel kernel(seed);
    CAPTURE(seed);
    const nlohmann::ordered_json exact = outcome_of(kernel, seed, 1, FastPaths::off, plain);
    for (const unsigned threads : {1, 3}) {
      const nlohmann::ordered_json difference = nlohmann::ordered_json::diff(
          exact, outcome_of(kernel, seed, threads, FastPaths::on, quick));
      REQUIRE_MESSAGE(difference.empty(), difference.dump(), "\n", kernel.text);
    }
  }
  // Each way must be common, or agreeing would prove little.
  CHECK(plain.speculative + plain.from_memo == 0);
  CHECK(quick.speculative > quick.launches / 10);
  CHECK(quick.from_memo > quick.launches / 10);
  CHECK(quick.with_race > quick.launches / 10);
}

}  // namespace

TEST_CASE("speculation changes no result") { compare_passes(1, 250); }

TEST_CASE("speculation changes no result of many more kernels" * doctest::test_suite("slow")) {
  compare_passes(1000, 2000);
}

}  // namespace workbook::sim
