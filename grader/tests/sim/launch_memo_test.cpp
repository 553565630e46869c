// Repeats of one launch, which the simulator may answer without running them.
#include <doctest/doctest.h>

#include <algorithm>

#include "sim/simulator.hpp"
#include "tests/sim/pass_watcher.hpp"

namespace workbook::sim {
namespace {

/// `count_up` stores the lesser of `to[0] + 1` and `limit[0]` in `to[0]`.
constexpr const char* kCountUp = R"(.version 8.0
.target sm_75
.address_size 64
.entry count_up(.param .u64 to, .param .u64 limit) {
  .reg .b32 %r<2>;
  .reg .b64 %d<2>;
  ld.param.u64 %d0, [to];
  ld.param.u64 %d1, [limit];
  ld.global.u32 %r0, [%d0];
  ld.global.u32 %r1, [%d1];
  add.u32 %r0, %r0, 1;
  min.u32 %r0, %r0, %r1;
  st.global.u32 [%d0], %r0;
  ret;
}
.entry count_lanes(.param .u64 to, .param .u64 limit) {
  .reg .b32 %r;
  .reg .b64 %d<2>;
  ld.param.u64 %d0, [to];
  ld.param.u64 %d1, [limit];
  ld.global.u32 %r, [%d1];
  red.global.add.u32 [%d0], %r;
  ret;
}
.entry store_limit(.param .u64 to, .param .u64 limit) {
  .reg .b32 %r;
  .reg .b64 %d<2>;
  ld.param.u64 %d0, [to];
  ld.param.u64 %d1, [limit];
  ld.global.u32 %r, [%d1];
  st.global.u32 [%d0], %r;
  ret;
})";

struct TimingLoop {
  TimingLoop() {
    for (const DevicePointer array : {count, limit}) {
      const auto bytes = std::as_bytes(std::span(&array, 1));
      launch.arguments.emplace_back(bytes.begin(), bytes.end());
    }
    set(count, 0);
    set(limit, 3);
  }

  StreamOrder next() { return {0, {++tick}}; }
  void set(DevicePointer array, std::uint32_t value) {
    device->write(array, std::as_bytes(std::span(&value, 1)), next());
  }
  std::uint32_t counted(const StreamOrder& order) const {
    std::uint32_t value = 0;
    device->read(std::as_writable_bytes(std::span(&value, 1)), count, order);
    return value;
  }
  LaunchResult run(int times) {
    LaunchResult last;
    for (int i = 0; i < times; ++i) {
      launch.order = next();
      last = device->launch(launch);
      really_run += watcher.take() != PassWatcher::Pass::none ? 1 : 0;
    }
    return last;
  }

  PassWatcher watcher;
  int really_run = 0;
  std::unique_ptr<Device> device = make_simulator({.threads = 1, .monitor = &watcher});
  DevicePointer count = device->allocate(4, "count", 4).value();
  DevicePointer limit = device->allocate(4, "limit", 4).value();
  Launch launch{.module = device->load({kCountUp}).id, .kernel = "count_up"};
  std::uint32_t tick = 0;
};

}  // namespace

TEST_CASE_FIXTURE(TimingLoop, "a repeated launch has its effects and its counters") {
  CHECK(run(10).record.counters->global_load_elements == 2);
  CHECK(really_run == 4);
  set(limit, 100);
  run(5);
  CHECK(counted(next()) == 8);
}

TEST_CASE_FIXTURE(TimingLoop, "a loop that clears its output runs its launch once") {
  launch.block = {32};
  launch.kernel = "count_lanes";
  for (int round = 0; round < 10; ++round) {
    device->fill(count, std::byte{}, 4, next());
    run(1);
    CHECK(counted(next()) == 32 * 3);
  }
  CHECK(really_run == 1);
}

TEST_CASE_FIXTURE(TimingLoop,
                  "a loop that clears an output too large to hash runs its launch once") {
  constexpr std::uint64_t kBytes = 1024;
  count = device->allocate(kBytes, "large", 4).value();
  std::ranges::copy(std::as_bytes(std::span(&count, 1)), launch.arguments[0].begin());
  launch.grid = {256};
  launch.kernel = "count_lanes";
  for (int round = 0; round < 10; ++round) {
    device->fill(count, std::byte{}, kBytes, next());
    run(1);
    CHECK(counted(next()) == 256 * 3);
  }
  CHECK(really_run == 1);

  SUBCASE("but not when it fills it with another byte") {
    device->fill(count, std::byte{1}, kBytes, next());
    run(1);
    CHECK(counted(next()) == 0x01010101 + 256 * 3);
  }
  SUBCASE("or clears only a part") {
    device->fill(count + 4, std::byte{}, kBytes - 4, next());
    run(1);
    CHECK(counted(next()) == 2 * 256 * 3);
  }
  SUBCASE("or writes after it has cleared") {
    device->fill(count, std::byte{}, kBytes, next());
    set(count, 5);
    run(1);
    CHECK(counted(next()) == 5 + 256 * 3);
  }
}

TEST_CASE_FIXTURE(TimingLoop, "a launch whose own threads race is repeated, with its finding") {
  launch.grid = {2};
  for (int round = 0; round < 10; ++round) {
    set(count, 0);
    CHECK(has_error(run(1).findings, FindingKind::race));
    CHECK(counted(next()) == 2);
  }
  CHECK(really_run == 2);
}

TEST_CASE_FIXTURE(TimingLoop, "a race with another stream is not repeated once there is order") {
  launch.kernel = "store_limit";
  run(1);
  for (std::uint32_t round = 1; round <= 3; ++round) {
    device->record_access(count, 4, AccessType::load, {1, {tick, round}});
    CHECK(has_error(run(1).findings, FindingKind::race));
  }
  launch.order = {0, {++tick, 3}};
  CHECK(device->launch(launch).findings.empty());
}

TEST_CASE_FIXTURE(TimingLoop, "a loop that alternates kernels runs each at most twice") {
  for (int round = 0; round < 10; ++round) {
    launch.kernel = "store_limit";
    run(1);
    CHECK(counted(next()) == 3);
    launch.kernel = "count_lanes";
    run(1);
    CHECK(counted(next()) == 6);
  }
  CHECK(really_run == 4);
}

TEST_CASE_FIXTURE(TimingLoop, "a repeated launch sees what the host writes in shared storage") {
  std::uint32_t mapped = 0;
  device->share_with_host(limit, std::as_writable_bytes(std::span(&mapped, 1)));
  launch.kernel = "store_limit";
  run(10);
  CHECK(really_run == 2);
  mapped = 9;
  run(1);
  CHECK(counted(next()) == 9);
}

TEST_CASE_FIXTURE(TimingLoop, "a repeated launch sees that its array has been freed") {
  run(10);
  device->release(limit);
  CHECK(has_error(run(1).findings, FindingKind::invalid_pointer));
}

TEST_CASE_FIXTURE(TimingLoop, "another stream must wait for the last of the repeats") {
  run(10);
  SUBCASE("and does") {
    CHECK(counted({1, {tick, 1}}) == 3);
    CHECK(device->take_transfer_findings().empty());
  }
  SUBCASE("and waits for all but one") {
    counted({1, {tick - 1, 1}});
    CHECK(has_error(device->take_transfer_findings(), FindingKind::race));
  }
}

}  // namespace workbook::sim
