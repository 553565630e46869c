#include "toolchain/prelude.hpp"

#include <doctest/doctest.h>

#include <regex>

#include "tests/toolchain/source_folder.hpp"

namespace workbook::testing {
namespace {

/// nvcc names what is local to a file after the file that it was given.
std::string without_file_ids(const std::string& ptx) {
  static const std::regex kFileId(R"(\d+_(INTERNAL|GLOBAL__N)_\w+)");
  return std::regex_replace(ptx.substr(0, ptx.find(".section")), kFileId, "");
}

std::string without_include_chains(const std::string& output) {
  static const std::regex kChain(R"((In file included| +) from .*\n)");
  return std::regex_replace(output, kChain, "");
}

}  // namespace

TEST_CASE("a compile with the prelude gives the PTX and the warnings of a plain one") {
  const SourceFolder files;
  const ScopedVariable cache("WORKBOOK_CACHE", files.path("cache"));
  const CompileRequest request = files.program(R"(#include <cassert>
#include <cfloat>
#include <cmath>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#define M_PI 3
namespace { __device__ int calls; }
__global__ void __launch_bounds__(64) scale(const float* in, __half* out, int n) {
  __shared__ int idle;
  assert(in != NULL && n < INT_MAX);
  calls += __CUDA_ARCH__ + CUDART_VERSION + __COUNTER__;
  out[0] = fminf(in[0] * M_PI * M_E, n > 1 ? INFINITY : FLT_MAX);
})");
  const SourceSet sources = gather_sources(request);
  const std::string source = sources.files[0].name;
  const std::string ptx = std::filesystem::path(source).replace_extension(".ptx");
  for (const std::string lines : {"-lineinfo", "-G"}) {
    const Words nvcc = {find_toolkit().nvcc, "-arch=compute_75", lines, "-Xcompiler",
                        BuildDirectory::host_options_file()};
    const BuildDirectory plain(request, sources, ""), quick(request, sources, "");
    const ProcessResult expected = plain.run(nvcc + Words{"-ptx", source});
    CHECK_MENTIONS(expected.output, "\"M_PI\" redefined");
    CHECK_MENTIONS(expected.output, "\"idle\" was declared but never referenced");

    const CacheEntry cached(nvcc);
    CHECK_FALSE(load_prelude(cached));
    REQUIRE(make_prelude(quick, nvcc, cached));
    const auto result = compile_with_prelude(quick, nvcc, source, load_prelude(cached).value());
    REQUIRE(result);
    CHECK(without_include_chains(result->output) == without_include_chains(expected.output));
    CHECK(without_file_ids(quick.read_output(ptx)) == without_file_ids(plain.read_output(ptx)));
  }
}

TEST_CASE("a cell's defines reach the toolkit's headers, whatever prelude is cached") {
  const SourceFolder files;
  CompileRequest request = files.cell(R"(__global__ void scale(const float*, float*, int) {
#ifdef __USE_FILE_OFFSET64
  __trap();
#endif
})");
  CHECK(compiled(request).modules.at(0).ptx.find("trap;") == std::string::npos);
  request.defines = {"_FILE_OFFSET_BITS=64"};
  CHECK_MENTIONS(compiled(request).modules.at(0).ptx, "trap;");
}

}  // namespace workbook::testing
