#include <doctest/doctest.h>

#include "tests/toolchain/source_folder.hpp"

namespace workbook::testing {

TEST_CASE("a kernel binds in every spelling that the interface allows") {
  const SourceFolder files;
  const std::pair<const char*, const char*> kSpellings[] = {
      {"#define n 3\nstatic __global__ void __launch_bounds__(256)\n"
       "scale(float* __restrict__ a, float* const b, const int count) {}\nint main() {}",
       "_Z5scalePfS_i"},
      {"extern \"C\" __global__ void scale(const float* in, float* out, int n) {}", "scale"},
      {"__global__ void scale(double*) {}\ntemplate <class T, int kTile = 16>\n"
       "__global__ void scale(const T* in, T* out, int n) {} // ends in a backslash \\",
       "_Z5scaleIfLi16EEvPKT_PS0_i"}};
  for (const auto& [source, symbol] : kSpellings) {
    const Compiled result = compiled(files.cell(source));
    REQUIRE(findings_text(result) == "");
    CHECK(result.kernel_symbol == symbol);
    CHECK(result.modules.at(0).ptx.find("workbook_entry") == std::string::npos);
    CHECK_MENTIONS(result.modules[0].ptx, "\"" + result.files.begin()->first + "\"");
  }
}

TEST_CASE("a wrong entry is shown the expected signature") {
  const SourceFolder files;
  const std::string expected =
      "expected `__global__ void scale(const float* in, float* out, int n)`";
  CHECK_MENTIONS(
      findings_text(compiled(files.cell("// scale() {\n__global__ void scale(const float* in,\n"
                                        "  float* out, size_t n) {}"))),
      "answer.cu:2: compile error: scale has the wrong signature: " + expected +
          ". Yours is `__global__ void scale(const float* in, float* out, size_t n)`");
  CHECK_MENTIONS(
      findings_text(compiled(files.cell("__global__ void Scale(float*, float*, int) {}"))),
      "scale is not defined: " + expected + ". The file defines Scale.");
  CHECK_MENTIONS(
      findings_text(compiled(files.cell("__device__ void scale(float*, float*, int) {}"))),
      "it must be __global__");
  CHECK_MENTIONS(findings_text(compiled(files.cell("__global__ void scale(float*, float*, int) {}",
                                                   Entry::Kind::host))),
                 "The grader calls it on the host");
  CHECK_MENTIONS(findings_text(compiled(files.cell("__device__ void scale(float*, float*, int) {}",
                                                   Entry::Kind::host))),
                 "wrong signature");
  CHECK_MENTIONS(findings_text(compiled(files.cell("__global__ void scale(float*, float*, int);"))),
                 "scale is not defined");
}

TEST_CASE("a missing brace is not blamed on the signature") {
  const Compiled result =
      compiled(SourceFolder().cell("__global__ void scale(float*, float*, int) {\n"));
  CHECK_MENTIONS(findings_text(result), "answer.cu:1: compile error: expected a \"}\"");
  CHECK(result.diagnostics.find("workbook") == std::string::npos);
}

TEST_CASE("a host entry links although a main beside it uses a library that is not there") {
  const Compiled result = compiled(SourceFolder().cell(
      "extern \"C\" int cublasCreate_v2(void*);\n__global__ void work(float* x) { *x = 1; }\n"
      "static void scale(float*, float* out, int) { work<<<1, 1>>>(out); }\n"
      "int main() { cublasCreate_v2(nullptr); }",
      Entry::Kind::host));
  REQUIRE(findings_text(result) == "");
  CHECK(result.entry_line == SourceLine{"answer.cu", 3});
  CHECK_MENTIONS(read_file(result.executable), ".entry _Z4workPf(");
}

}  // namespace workbook::testing
