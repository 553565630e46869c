// Blocks that repeat each other are checked at less cost. So here they all do, but for one access
// of one late block, and the findings must be those of the plain checks.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <random>

#include "device/finding_json.hpp"
#include "sim/simulator.hpp"

namespace workbook::sim {
namespace {

class RepeatingKernel {
 public:
  static constexpr std::uint32_t kBlocks = 24, kThreads = 64, kRounds = 3;

  RepeatingKernel(std::uint32_t seed, bool shared) : random_(seed), shared_(shared) {
    add(".version 8.0 .target sm_75 .address_size 64 .file 1 \"repeats.cu\"");
    add(".entry repeats(.param .u64 data) { .shared .align 8 .b8 tile[8192];");
    add(".reg .b32 %t, %b, %i, %k, %s, %v; .reg .b64 %a, %w; .reg .pred %p, %odd;");
    add("mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x; mov.u32 %v, %t; mov.u32 %k, 0; round:");
    add(fmt::format("setp.eq.u32 %odd, %b, {};", kBlocks - 1 - pick(8)));
    if (pick(2) == 0) add(fmt::format("setp.eq.and.u32 %odd, %k, {}, %odd;", pick(kRounds)));
    const std::uint32_t lines = 1 + pick(5), odd_line = 1 + pick(lines);
    for (std::uint32_t line = 1; line <= lines; ++line) {
      add(fmt::format(".loc 1 {} 1", line));
      add_access(line == odd_line);
      if (pick(8) == 0) add("bar.warp.sync -1;");
      if (pick(3) == 0 || line == lines) add_barrier();
    }
    add(fmt::format("add.u32 %k, %k, 1; setp.lt.u32 %p, %k, {}; @%p bra round; ret; }}", kRounds));
  }

  std::string text;

 private:
  std::uint32_t pick(std::uint32_t choices) { return random_() % choices; }
  void add(const std::string& line) { text += line + "\n"; }

  /// The odd block may have only its warps' barrier.
  void add_barrier() {
    add(pick(8) == 0 ? "@%odd bar.warp.sync -1; @!%odd bar.sync 0;" : "bar.sync 0;");
  }

  /// Ways to give each thread of the grid its own elements, in rows or in columns.
  void add_index() {
    const char* const in_shared[] = {"mov.u32 %i, %t;", "shl.b32 %i, %t, 1;", "xor.b32 %i, %t, 33;",
                                     "mad.lo.u32 %i, %t, 3, %k;"};
    const char* const in_global[] = {
        "mad.lo.u32 %i, %b, 64, %t; mad.lo.u32 %i, %k, 2048, %i;",
        "mad.lo.u32 %i, %b, 3, %k; mad.lo.u32 %i, %i, 64, %t;",
        "mad.lo.u32 %i, %b, 64, %t; mad.lo.u32 %i, %i, 3, %k;",
        ("and.b32 %i, %t, 31; shr.u32 %s, %t, 5; mad.lo.u32 %i, %i, 50, %s;"
         "mad.lo.u32 %i, %b, 2, %i;")};
    if (pick(12) == 0) layout_ = pick(4);
    add((shared_ ? in_shared : in_global)[layout_]);
  }

  void add_access(bool is_odd) {
    add_index();
    if (pick(6) == 0) add("add.u32 %i, %i, 256;");
    add(fmt::format("setp.lt.u32 %p, %t, {};", pick(3) == 0 ? 1 + pick(kThreads) : kThreads));
    const char* const strays[] = {"@%odd add.u32 %i, %i, 1;",
                                  "@%odd add.u32 %i, %i, 64;",
                                  "@%odd and.b32 %i, %i, -2;",
                                  "or.pred %p, %p, %odd;",
                                  "setp.eq.and.u32 %odd, %t, 37, %odd; @%odd sub.u32 %i, %i, 1;",
                                  "setp.ge.and.u32 %odd, %t, 32, %odd; @%odd sub.u32 %i, %i, 32;"};
    if (is_odd) add(strays[pick(std::size(strays))]);
    add(shared_ ? fmt::format("mov.u32 %s, tile; mad.lo.u32 %s, %i, {}, %s;", width_)
                : fmt::format("ld.param.u64 %a, [data]; mad.wide.u32 %a, %i, {}, %a;", width_));
    const char *space = shared_ ? "shared" : "global", *address = shared_ ? "[%s]" : "[%a]";
    const std::uint32_t bits = 8 * (pick(6) == 0 ? 1 : width_);
    // What is stored differs from block to block, and from round to round.
    add("mad.lo.u32 %v, %b, 7, %t; add.u32 %v, %v, %k; cvt.u64.u32 %w, %v;");
    add(pick(2) == 0 ? fmt::format("@%p ld.{}.u{} %w, {};", space, bits, address)
                     : fmt::format("@%p st.{}.u{} {}, %w;", space, bits, address));
  }

  std::mt19937 random_;
  bool shared_;
  std::uint32_t layout_ = pick(4), width_ = 1U << pick(4);
};

LaunchResult result_of(const RepeatingKernel& kernel, unsigned threads, FastPaths fast_paths) {
  constexpr std::uint32_t kBytes = 1 << 20;
  const auto device = make_simulator({.threads = threads}, fast_paths);
  const Module module = device->load({kernel.text});
  REQUIRE_MESSAGE(module.findings.empty(), module.findings[0].message);
  const DevicePointer data = device->allocate(kBytes, "data", 4).value();
  device->fill(data, std::byte{}, kBytes, {0, {1}});
  const auto pointer = std::as_bytes(std::span(&data, 1));
  Launch launch{.module = module.id,
                .kernel = "repeats",
                .grid = {RepeatingKernel::kBlocks},
                .block = {RepeatingKernel::kThreads}};
  launch.arguments.emplace_back(pointer.begin(), pointer.end());
  launch.order = {0, {2}};
  return device->launch(launch);
}

void compare_with_plain_checks(bool shared) {
  constexpr std::uint32_t kKernels = 500;
  std::uint32_t clean = 0, late = 0;
  for (std::uint32_t seed = 1; seed <= kKernels; ++seed) {
    const RepeatingKernel kernel(seed, shared);
    CAPTURE(seed);
    const std::vector<Finding> plain = result_of(kernel, 0, FastPaths::off).findings;
    for (const unsigned threads : {0, 2}) {
      const auto difference =
          nlohmann::ordered_json::diff(plain, result_of(kernel, threads, FastPaths::on).findings);
      REQUIRE_MESSAGE(difference.empty(), difference.dump(), "\n", kernel.text);
    }
    clean += has_error(plain, FindingKind::race) ? 0 : 1;
    late +=
        !plain.empty() && plain[0].thread && plain[0].thread->block.x > RepeatingKernel::kBlocks / 2
            ? 1
            : 0;
  }
  // Both must be common, or agreeing would prove little.
  CHECK(clean > kKernels / 10);
  CHECK(late > kKernels / 10);
}

}  // namespace

TEST_CASE("a race on shared memory is found in the one block that differs") {
  compare_with_plain_checks(true);
}

TEST_CASE("a race on global memory is found in the one block that differs") {
  compare_with_plain_checks(false);
}

}  // namespace workbook::sim
