// PTX and SASS, followed back to the student's lines.
#include "grading/listing.hpp"

#include <doctest/doctest.h>

#include "tests/toolchain/source_folder.hpp"
#include "text/strings.hpp"
#include "toolchain/sass.hpp"

namespace workbook::testing {
namespace {

constexpr const char* kListedSource = R"(#include <cuda_pipeline.h>
__device__ __noinline__ float third(float x) {
  return x / 3.0f;
}
__device__ float neighbour(float x) {
  return __shfl_down_sync(~0u, x, 1);
}
__global__ void scale(const float* in, float* out, int n) {
  __shared__ float tile[32];
  __pipeline_memcpy_async(tile + threadIdx.x, in + threadIdx.x, 4);
  __pipeline_commit(), __pipeline_wait_prior(0);
#pragma unroll 1
  for (int i = 0; i < n; ++i)
    atomicAdd(out + i, third(neighbour(tile[i ^ threadIdx.x])));
}
__global__ void unused(float* out) { *out = 1; }
)";

KernelListing listing_with(const std::optional<std::filesystem::path>& nvdisasm,
                           bool unoptimised = false) {
  const SourceFolder files;
  CompileRequest request = files.cell(kListedSource);
  request.unoptimised = unoptimised;
  const Compiled program = compiled(request);
  REQUIRE(findings_text(program) == "");
  const ScopedVariable cache("WORKBOOK_CACHE", files.path("cache"));
  const auto list = [&] {
    return list_kernels(find_toolkit(), program.modules, {{.kernel = "scale"}}, 90, nvdisasm);
  };
  const std::vector<KernelListing> listings = list();
  REQUIRE(listings.size() == 1);
  CHECK(list().at(0).lines.at(0).sass == listings[0].lines.at(0).sass);  // From the cache.
  return listings[0];
}

std::string code_of(const KernelListing& listing, int number,
                    std::vector<std::string> LineCode::*language) {
  for (const LineCode& line : listing.lines) {
    if (line.where == SourceLine{number == 0 ? "" : "answer.cu", number})
      return join(line.*language, "\n");
  }
  return "";
}

TEST_CASE("PTX is listed by line, through inlined and called functions") {
  const KernelListing listing = listing_with(std::nullopt);
  CHECK_MENTIONS(code_of(listing, 3, &LineCode::ptx), "div.rn.f32 %");
  CHECK_MENTIONS(code_of(listing, 6, &LineCode::ptx), "shfl.sync.down");
  CHECK_MENTIONS(code_of(listing, 14, &LineCode::ptx), "atom.global.add.f32");
  CHECK_MENTIONS(code_of(listing, 14, &LineCode::ptx), "_Z5thirdf, ( param0 )");
  const std::string loop = code_of(listing, 13, &LineCode::ptx);
  CHECK_MENTIONS(code_of(listing, 14, &LineCode::ptx), loop.substr(loop.rfind(' ') + 1) + ":");
  CHECK(code_of(listing, 16, &LineCode::ptx).empty());
  CHECK(code_of(listing, 14, &LineCode::sass).empty());
  CHECK_MENTIONS(listing.why_no_sass, "scripts/install-nvdisasm");
}

TEST_CASE("an nvdisasm that fails leaves the PTX, and its words") {
  const SourceFolder tools;
  const KernelListing listing = listing_with(tools.script("nvdisasm", "echo too old >&2; exit 1"));
  CHECK_MENTIONS(listing.why_no_sass, "said: too old");
  CHECK_MENTIONS(code_of(listing, 6, &LineCode::ptx), "shfl");
}

TEST_CASE("SASS is listed by line" * doctest::skip(!find_nvdisasm(find_toolkit()))) {
  const KernelListing listing = listing_with(find_nvdisasm(find_toolkit()));
  CHECK(listing.why_no_sass == "");
  CHECK_MENTIONS(code_of(listing, 3, &LineCode::sass), "FCHK");
  CHECK_MENTIONS(code_of(listing, 6, &LineCode::sass), "SHFL.DOWN");
  CHECK_MENTIONS(code_of(listing, 10, &LineCode::sass), "LDGSTS");
  CHECK_MENTIONS(code_of(listing, 13, &LineCode::sass), "BRA 0x0");
  CHECK_MENTIONS(code_of(listing, 14, &LineCode::sass), "REDG.E.ADD.F32");
  // The slow path of division is the compiler's, and the padding after it is nobody's.
  CHECK(listing.lines.back().where.line == 0);
  CHECK_MENTIONS(listing.lines.back().sass.back(), "RET");

  const KernelListing unoptimised = listing_with(find_nvdisasm(find_toolkit()), true);
  CHECK_MENTIONS(code_of(unoptimised, 6, &LineCode::sass), "CALL");
}

}  // namespace
}  // namespace workbook::testing
