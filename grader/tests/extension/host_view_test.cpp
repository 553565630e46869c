#include "extension/host_view.hpp"

#include <doctest/doctest.h>

#include "process/process.hpp"
#include "tests/support/paths.hpp"
#include "text/strings.hpp"

namespace workbook::extension {
namespace {

constexpr const char* kViewedSource = R"(#include <torch/extension.h>
#define TILE 32
#define SCALE 2
const int kRows = 4, kColumns = 5;
const int kPadding = 3;
constexpr int kInner = 6;
constexpr int kOuter = kInner * 2;
const int kCounted = next_number(7);
struct Pair {
  int first;
  __device__ Pair() : first{10} { first += 11; }
 public:
  __device__ bool operator<(Pair other) const { return first < 12; }
  __host__ __device__ int both() const { return 13; }
};
__device__ float helper(float x) { return x * 14; }
__device__ auto deduced() { return 15; }
using Deduced = decltype(deduced());
constexpr __device__ int folded() { return 16; }
__constant__ int table[folded()] = {17};
template <typename T, bool kFlag = (1 < 2)>
__global__ void __launch_bounds__(256) kernel(T* x, int n) {
#pragma unroll 2
  for (int i = 0; i < kPadding; ++i) x[i] = helper(x[i]) * SCALE + TILE + kInner + 18;
#ifndef __CUDA_ARCH__
  x[0] = 19;
#endif
}
extern "C" { __global__ void plain(int* x) { *x = 20; } }
void launch(torch::Tensor x) {
  TORCH_CHECK(x.size > 0);
  kernel<<<kOuter, TILE>>>((float*)x.data, kRows);
  each([] __device__(int i) { return i + 21; });
#ifdef __CUDA_ARCH__
  kernel<<<1, 1>>>((char*)x.data, 1);
#endif
}
)";

std::string preprocessed(const std::string& text, const char* pass) {
  std::string macros = "#define __launch_bounds__(n) __attribute__((launch_bounds(n)))\n";
  for (const std::string name : {"global", "device", "host", "constant"})
    macros.append("#define __")
        .append(name)
        .append("__ __attribute__((")
        .append(name)
        .append("))\n");
  const ProcessResult result =
      run_process({.arguments = {"g++", "-E", "-xc++", "-", pass, "-isystem",
                                 testing::source_dir() / "grader/tests/extension/data/library"},
                   .input = macros + "#line 1 \"a.cu\"\n" + text});
  REQUIRE(result.exit_status == 0);
  return result.output;
}

std::vector<ObjectRecord::File> viewed_files(const std::string& text = "") {
  return {{.path = "/a.cu", .text = text, .spellings = {"a.cu"}}};
}

HostView view_of(const std::string& text) {
  return host_view(Passes(
      {preprocessed(text, "-DHOST"), preprocessed(text, "-D__CUDA_ARCH__"), viewed_files(text)}));
}

/// Most cases do without the kernel's branch for the host pass.
std::string plain_source() { return replace_all(kViewedSource, "  x[0] = 19;", ""); }

bool host_sees(const std::string& from, const std::string& to,
               const std::string& text = plain_source()) {
  CAPTURE(from);
  REQUIRE(text.find(from) != std::string::npos);
  return view_of(text).hash != view_of(replace_all(text, from, to)).hash;
}

TEST_CASE("host code does not see what only device code uses") {
  CHECK_FALSE(host_sees("18", "x[n]"));
  CHECK_FALSE(host_sees("*x = 20;", "\n\n// Two more lines.\n*x = 0;"));
  CHECK_FALSE(host_sees("x * 14", "x"));
  CHECK_FALSE(host_sees("helper(float x)", "helper(double x)"));
  CHECK_FALSE(host_sees("struct Pair", "__device__ int added() { return 1; }\nstruct Pair"));
  CHECK_FALSE(host_sees("first += 11", ""));
  CHECK_FALSE(host_sees("first < 12", "true"));
  CHECK_FALSE(host_sees("SCALE 2", "SCALE 3"));
  CHECK_FALSE(host_sees("kPadding = 3", "kPadding = 4"));
  CHECK_FALSE(host_sees("unroll 2", "unroll 4"));
}

TEST_CASE("host code sees all else") {
  CHECK(host_sees("TILE 32", "TILE 16"));
  CHECK(host_sees("kRows = 4", "kRows = 5"));
  CHECK(host_sees("kInner = 6", "kInner = 7"));
  CHECK(host_sees("next_number(7)", "next_number(8)"));
  CHECK(host_sees("int first;", "long first;"));
  CHECK(host_sees("return 13", "return 0"));
  CHECK(host_sees("return 15", "return 15.0"));
  CHECK(host_sees("return 16", "return 8"));
  CHECK(host_sees("{17}", "{0}"));
  CHECK(host_sees("(256)", "(128)"));
  CHECK(host_sees("int n", "long n"));
  CHECK(host_sees("i + 21", "i"));
  CHECK(host_sees("(char*)", "(short*)"));
  CHECK(host_sees("x.size > 0", "x.size > 1"));
  CHECK(host_sees("#pragma unroll 2", "#pragma pack(1)"));
  CHECK(host_sees("#include <torch/extension.h>", "#include <torch/types.h>"));
  CHECK(host_sees("19", "mistake", kViewedSource));
  CHECK(host_sees("99", "98", plain_source() + "void f() { log(__FILE__, 99); }"));
  // The user's own __LINE__ is a value of the program.
  CHECK(host_sees("*x = 20;", "\n*x = 20;",
                  plain_source() + "void f() { log(__FILE__, __LINE__); }"));
}

TEST_CASE("host code sees a body that only looks like device code") {
  CHECK(host_sees("1", "2", "__host__ __device__ int f(); __device__ int f() { return 1; }"));
  CHECK(host_sees("1", "2", "__attribute__((device, host)) int f() { return 1; }"));
  CHECK(host_sees("1", "2", R"(template <int kN, If<kN < 3>* = nullptr> __device__ void f() {}
                               template <int kN, If<kN >> 3>* = nullptr> int g() { return 1; })"));
}

TEST_CASE("the lines of host code follow an edit to a kernel") {
  std::vector<ObjectRecord::File> files = viewed_files();
  note_moved_lines(view_of(plain_source()).lines,
                   view_of(replace_all(plain_source(), "*x = 20;", "\n\n*x = 20;")), files);
  CHECK(files[0].moved_lines ==
        std::map<int, int>{{30, 32}, {31, 33}, {32, 34}, {33, 35}, {37, 39}});
}

}  // namespace
}  // namespace workbook::extension
