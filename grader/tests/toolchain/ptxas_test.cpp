// What ptxas is given, and what is learnt from it.
#include <doctest/doctest.h>

#include "ptx/async_copy.hpp"
#include "tests/toolchain/source_folder.hpp"

namespace workbook::testing {

TEST_CASE("each kernel has the registers of an optimised build, from the cache too") {
  const SourceFolder files;
  const CompileRequest request = files.program(R"(
__device__ void mix(float* data, int rounds) {
  float v[96];
  for (int k = 0; k < 96; k++) v[k] = data[k * 1024 + threadIdx.x];
#pragma unroll 1
  for (int r = 0; r < rounds; r++) {
#pragma unroll
    for (int k = 0; k < 96; k++) v[k] = v[k] * v[(k + 1) % 96] + 1;
  }
  for (int k = 0; k < 96; k++) data[k * 1024 + threadIdx.x] = v[k];
}
extern "C" __global__ void greedy(float* data, int n) { mix(data, n); }
extern "C" __global__ void __launch_bounds__(1024) bounded(float* data, int n) { mix(data, n); }
extern "C" __global__ void small(float* data) { *data = 1; }
int main() {})");
  const Compiled result = compiled(request);
  REQUIRE(findings_text(result) == "");
  CHECK(result.diagnostics == "");
  const auto& registers = result.modules.at(0).registers;
  CHECK(registers.at("greedy") > 96);
  CHECK(registers.at("bounded") <= 64);
  CHECK(registers.at("small") < 16);
  CHECK(compiled(request).modules.at(0).registers == registers);
}

TEST_CASE("an asynchronous copy stays one for the simulator, and ptxas takes its plain form") {
  const SourceFolder files;
  CompileRequest request = files.program(R"(#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>
static_assert(__CUDA_ARCH_LIST__ == 750);
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ != 750
#error
#endif
__global__ void copy(const float4* in, float4* out, int zeros) {
  __shared__ float4 tile[3];
  __shared__ __mbarrier_t barrier;
  __pipeline_memcpy_async(tile, in, 16, zeros);
  __pipeline_memcpy_async(tile + 1, in, 8);
  __pipeline_commit();
  __pipeline_wait_prior(1);
  cooperative_groups::memcpy_async(cooperative_groups::this_thread_block(), &tile[2].x, &in->x, 4);
  __pipeline_arrive_on(&barrier);
  *out = tile[zeros];
}
int main() {})");
  const Compiled result = compiled(request);
  REQUIRE(findings_text(result) == "");
  const std::string& text = result.modules.at(0).ptx;
  for (const char* part :
       {"cp.async.cg.shared.global", "], 16, 3;", "], 8, 8;", "], 4, 4;", "cp.async.commit_group;",
        "cp.async.wait_group 1;", "cp.async.wait_group 0;"}) {
    CHECK_MENTIONS(text, part);
  }
  CHECK(ptx::with_plain_copies(text).find("cp.async") == std::string::npos);

  request = files.program(
      "#include <cuda_pipeline.h>\n__global__ void k() { __pipeline_commit(); }\nint main() {}");
  request.real_runtime = true;
  CHECK(compiled(request).modules.at(0).ptx.find("cp.async") == std::string::npos);
}

}  // namespace workbook::testing
