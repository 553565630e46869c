// The same demands are made of a real GPU and, so that they are always made, of a mock driver.
#include <doctest/doctest.h>

#include <cstdlib>
#include <cstring>
#include <numeric>

#include "gpu/gpu_device.hpp"
#include "storage/files.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/run_grader.hpp"

namespace workbook {
namespace {

using namespace std::chrono_literals;
using testing::contains;
using Words = std::vector<std::uint32_t>;

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* before = std::getenv(name)) before_ = before;
    ::setenv(name, value.c_str(), 1);
  }
  ~ScopedVariable() { before_ ? ::setenv(name_, before_->c_str(), 1) : ::unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> before_;
};

struct MockDriver {
  ScopedVariable path{"LD_LIBRARY_PATH", testing::grader_program().parent_path() / "mock-driver"};
};

/// A fresh device with a file of data/ loaded.
struct Rig {
  explicit Rig(const gpu::Gpu& gpu, std::chrono::milliseconds limit = 60s,
               const char* file = "kernels.ptx")
      : device(gpu.make_device(limit)),
        module(device->load({read_file(testing::source_dir() / "grader/tests/gpu/data" / file)})) {
    REQUIRE(module.findings.empty());
  }

  DevicePointer allocate(const std::string& name, std::size_t words) const {
    return device->allocate(4 * words, name, 4).value();
  }
  DevicePointer upload(const std::string& name, const Words& words) const {
    const DevicePointer start = allocate(name, words.size());
    device->write(start, std::as_bytes(std::span(words)), {});
    return start;
  }
  Words download(DevicePointer from, std::size_t count) const {
    Words words(count);
    device->read(std::as_writable_bytes(std::span(words)), from, {});
    return words;
  }
  LaunchResult launch(const std::string& kernel, const std::vector<DevicePointer>& pointers = {},
                      Launch launch = {}) const {
    launch.module = module.id;
    launch.kernel = kernel;
    for (const DevicePointer& pointer : pointers) {
      const auto bytes = std::as_bytes(std::span(&pointer, 1));
      launch.arguments.emplace_back(bytes.begin(), bytes.end());
    }
    return device->launch(launch);
  }
  DevicePointer counter() const { return module.variables.back().array.address; }

  std::unique_ptr<gpu::GpuDevice> device;
  Module module;
};

void check_copies(const gpu::Gpu& gpu) {
  const Rig rig(gpu);
  const DevicePointer a = rig.upload("a", {1, 2, 3}), b = rig.allocate("b", 3);
  rig.device->copy(b, a + 4, 8, {});
  rig.device->fill(b + 8, std::byte{1}, 4, {});
  rig.device->copy(b, a, 0, {});
  rig.device->fill(b, std::byte{1}, 0, {});
  CHECK(rig.download(b, 3) == Words{2, 3, 0x01010101});
  CHECK(rig.device->find(b + 400)->array.name == "b");
  CHECK(rig.device->find(b - 4)->array.name == "b");
  CHECK_FALSE(rig.device->find(reinterpret_cast<DevicePointer>(&rig)));
  CHECK(rig.device->find(rig.allocate("empty", 0))->array.name == "empty");
  rig.device->release(b);
  CHECK(rig.device->find(b)->freed);
  CHECK_FALSE(rig.device->allocate(gpu.card().memory_bytes, "too large", 1));
}

void check_poison(const gpu::Gpu& gpu) {
  const Rig rig(gpu);
  const DevicePointer in = rig.upload("in", {7}), out = rig.allocate("out", 5);
  CHECK(rig.launch("copy_word", {out + 8, in}).findings.empty());
  const std::vector<UnwrittenRange> unwritten = rig.device->unwritten(out);
  REQUIRE(unwritten.size() == 2);
  CHECK((unwritten[0].offset == 0 && unwritten[0].bytes == 8));
  CHECK((unwritten[1].offset == 12 && unwritten[1].bytes == 8));
  CHECK(rig.device->unwritten(in).empty());
}

void check_guard_zones(const gpu::Gpu& gpu) {
  const Rig rig(gpu);
  const DevicePointer in = rig.upload("in", Words(1000, 7)), out = rig.allocate("out", 1000);
  for (const std::int64_t index : {1000, 1023, -1}) {
    // As a copy without a guard does: from one zone to the other.
    const LaunchResult result = rig.launch("copy_word", {out + 4 * index, in + 4 * index});
    REQUIRE(result.findings.size() == 1);
    CHECK(result.findings[0].kind == FindingKind::out_of_bounds);
    CHECK(result.findings[0].element->array == "out");
    CHECK(result.findings[0].element->index == index);
  }
  CHECK(rig.launch("copy_word", {out + 4 * 999, in}).findings.empty());
}

void check_printing_and_variables(const gpu::Gpu& gpu) {
  for (int round = 0; round < 2; ++round) {
    const Rig rig(gpu);
    CHECK(rig.launch("greet").printed == "hello\n");
    CHECK(rig.launch("count").printed.empty());
    CHECK(rig.download(rig.counter(), 1) == Words{42});
    CHECK(rig.device->find(rig.counter())->variable);
  }
}

void check_shared_with_host(const gpu::Gpu& gpu) {
  Words host(2);
  const Rig rig(gpu);
  const DevicePointer managed = rig.upload("managed", {1, 2});
  rig.device->share_with_host(managed, std::as_writable_bytes(std::span(host)));
  CHECK(host == Words{1, 2});
  host[0] = 5;
  rig.launch("copy_word", {managed + 4, managed});
  CHECK(host == Words{5, 5});

  rig.device->share_with_host(rig.counter(), std::as_writable_bytes(std::span(host)));
  host[0] = 7;
  rig.device->release(managed);
  rig.device->release(rig.counter());
  host[0] = 0;
  CHECK(rig.download(rig.counter(), 1) == Words{7});
}

void check_recovery(const gpu::Gpu& gpu) {
  const auto check_ends = [&](const std::string& kernel, std::optional<std::int64_t> offset,
                              LaunchStatus status, FindingKind kind) {
    CAPTURE(kernel);
    {
      const Rig rig(gpu, kernel == "spin" ? 500ms : 60s);
      const DevicePointer array = rig.upload("array", {1, 2});
      const LaunchResult result =
          offset ? rig.launch(kernel, {array + *offset, array}) : rig.launch(kernel);
      CHECK(result.status == status);
      REQUIRE(result.findings.size() == 1);
      CHECK(result.findings[0].kind == kind);
      CHECK(rig.launch("count").status == status);
      CHECK(rig.download(array, 2) != Words{1, 2});
    }
    CHECK(Rig(gpu).launch("greet").printed == "hello\n");
  };
  check_ends("copy_word", 1 << 20, LaunchStatus::illegal_address, FindingKind::invalid_pointer);
  check_ends("copy_word", 1, LaunchStatus::misaligned_address, FindingKind::misaligned);
  check_ends("stop", {}, LaunchStatus::trapped, FindingKind::crash);
  check_ends("spin", {}, LaunchStatus::timed_out, FindingKind::timeout);

  const Rig rig(gpu);
  CHECK(rig.launch("count", {}, {.block = {1025}}).status == LaunchStatus::refused);
  CHECK(rig.launch("count").status == LaunchStatus::completed);
}

void check_timing(const gpu::Gpu& gpu) {
  const Rig rig(gpu);
  rig.device->start_timing();
  rig.allocate("not timed", 1);
  CHECK(rig.device->stop_timing() == 0);
  rig.device->start_timing();
  rig.launch("count");
  CHECK(rig.device->stop_timing() > 0);
}

void check_clusters(const gpu::Gpu& gpu) {
  const Rig rig(gpu, 60s, "hopper.ptx");
  const DevicePointer out = rig.allocate("out", 1);
  Launch launch{.grid = {4, 4}};
  launch.target.major = 9;
  for (const Dim3 cluster : {Dim3{2}, Dim3{4, 4}}) {
    launch.cluster = cluster;
    const LaunchResult result = rig.launch("cluster_size", {out}, launch);
    CHECK(result.findings.empty());
    CHECK(result.record.cluster == cluster);
    CHECK(rig.download(out, 1)[0] == cluster.count());
  }
  launch.cluster = Dim3{3};
  CHECK(rig.launch("cluster_size", {out}, launch).status == LaunchStatus::refused);
}

void check_tensor_maps(const gpu::Gpu& gpu) {
  const Rig rig(gpu, 60s, "hopper.ptx");
  Words words(64);
  std::iota(words.begin(), words.end(), 100);
  const DevicePointer in = rig.upload("in", words), out = rig.allocate("out", 1);
  const auto first_of_box = [&](const std::optional<EncodedTensorMap>& map) {
    const DevicePointer place = rig.allocate("map", kTensorMapBytes / 4);
    rig.device->write(place, map.value(), {});
    CHECK(rig.launch("first_of_box", {out, place}).findings.empty());
    return rig.download(out, 1)[0];
  };
  TensorMap map{.address = in,
                .sizes = {8, 2},
                .strides = {48},
                .box = {4, 1},
                .element_strides = {1, 1},
                .rank = 2,
                .element = TensorMap::Element::u32};
  const auto encoded = rig.device->encode_tensor_map(map);
  CHECK(first_of_box(encoded) == 116);
  CHECK(first_of_box(rig.device->move_tensor_map(encoded.value(), in + 64)) == 132);
  map.rank = 0;
  CHECK_FALSE(rig.device->encode_tensor_map(map));
}

void check_device(const gpu::Gpu& gpu) {
  SUBCASE("copies") { check_copies(gpu); }
  SUBCASE("poison shows what was never written") { check_poison(gpu); }
  SUBCASE("guard zones show an overflow") { check_guard_zones(gpu); }
  SUBCASE("each device prints, and has fresh variables") { check_printing_and_variables(gpu); }
  SUBCASE("memory shared with the host") { check_shared_with_host(gpu); }
  SUBCASE("the next device works after a fault or an endless kernel") { check_recovery(gpu); }
  SUBCASE("timing") { check_timing(gpu); }
  if (gpu.card().compute_capability < 90) return;
  SUBCASE("clusters") { check_clusters(gpu); }
  SUBCASE("tensor maps") { check_tensor_maps(gpu); }
}

}  // namespace

TEST_CASE("the gpu device on a GPU" * doctest::test_suite("gpu")) { check_device(gpu::Gpu()); }

TEST_CASE_FIXTURE(MockDriver, "the gpu device on a mock driver") {
  const ScopedVariable hopper("MOCK_CAPABILITY", "90");
  check_device(gpu::Gpu());
}

TEST_CASE_FIXTURE(MockDriver, "the gpu device makes do with what the driver supports") {
  struct Lack {
    const char *name, *value, *told;
  };
  for (const Lack& lack : {Lack{"MOCK_VIRTUAL_MEMORY", "0", "no virtual memory management"},
                           Lack{"MOCK_CREATES_MEMORY", "0", "no virtual memory management"},
                           Lack{"MOCK_RESERVES_MIB", "512", "no virtual memory management"},
                           Lack{"MOCK_RESERVES_MIB", "4096", ""},
                           Lack{"MOCK_CONCURRENT_MANAGED", "0", "no concurrent managed access"}}) {
    INFO(std::string(lack.name), "=", std::string(lack.value));
    const ScopedVariable setting(lack.name, lack.value);
    const gpu::Gpu gpu;
    CHECK(contains(gpu.card().shortcomings(), lack.told));
    CHECK(gpu.card().shortcomings().empty() == (*lack.told == '\0'));
    for (const auto check : {check_copies, check_poison, check_guard_zones, check_shared_with_host})
      check(gpu);

    // A freed array's addresses may become another's.
    const Rig rig(gpu);
    rig.device->release(rig.allocate("small", 1));
    const DevicePointer large = rig.allocate("large", 1 << 20);
    for (const int offset : {-200'000, 0, 1 << 20, 3 << 20})
      CHECK(rig.device->find(large + offset)->array.name == "large");
  }
}

TEST_CASE_FIXTURE(MockDriver, "the ceiling for halves is cuBLAS's TN product, summed in fp32") {
  const TemporaryFolder folder;
  const ScopedVariable log("MOCK_CUBLAS_LOG", folder.path() / "log");
  const auto device = gpu::Gpu().make_device();
  const auto asked_for = [&](gpu::MatmulKind kind) {
    const std::string toolkit = testing::grader_program().parent_path() / "mock-toolkit";
    REQUIRE(device->multiply_with_cublas(toolkit, 0, 0, 0, 3, 5, 7, kind));
    return read_file(folder.path() / "log");
  };
  CHECK(asked_for(gpu::MatmulKind::halves_to_halves) ==
        "TN m=7 n=3 k=5 ld=5,5,7 types=2,2,2 compute=68");
  CHECK(asked_for(gpu::MatmulKind::halves_to_floats) ==
        "TN m=7 n=3 k=5 ld=5,5,7 types=2,2,0 compute=68");
}

TEST_CASE_FIXTURE(MockDriver, "an unusable GPU gets its cause and a remedy") {
  const auto problem_with = [](const char* name, const char* value) {
    const ScopedVariable setting(name, value);
    return gpu::probe("13.0.88").problem;
  };
  CHECK(contains(problem_with("MOCK_INIT_ERROR", "34"), "driver (libcuda.so.1) is not installed"));
  CHECK(contains(problem_with("MOCK_INIT_ERROR", "100"), "sees no card"));
  CHECK(contains(problem_with("MOCK_INIT_ERROR", "803"), "cuInit gave error 803"));
  CHECK(contains(problem_with("MOCK_CAPABILITY", "61"), "compute capability 7.5 or later"));
  CHECK(contains(problem_with("MOCK_CUDA", "12040"), "an nvcc of 12.4 or earlier"));
  CHECK(problem_with("MOCK_CUDA", "13000").empty());
}

}  // namespace workbook
