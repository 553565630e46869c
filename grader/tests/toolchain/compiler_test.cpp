#include <dlfcn.h>
#include <doctest/doctest.h>

#include <algorithm>

#include "process/parallel.hpp"
#include "process/process.hpp"
#include "ptx/parser.hpp"
#include "storage/error.hpp"
#include "tests/toolchain/source_folder.hpp"
#include "toolchain/line_directives.hpp"

namespace workbook::testing {

TEST_CASE("errors and warnings come at the student's lines, in headers too") {
  const SourceFolder files;
  files.write("lib/half.cuh", "\xEF\xBB\xBF\r\n__device__ int half() { return missing; }");
  CompileRequest request = files.cell(
      "#include \"lib/half.cuh\"\n__global__ void scale(float*, float*, int) {\n  int idle;\n}");
  request.shown_as = "exercises/a.cu";
  const Compiled result = compiled(request);
  CHECK_MENTIONS(findings_text(result),
                 "exercises/lib/half.cuh:2: compile error: identifier \"missing\"");
  CHECK_MENTIONS(findings_text(result), "exercises/a.cu:3: compile note: variable \"idle\"");
  CHECK_MENTIONS(result.diagnostics, "exercises/lib/half.cuh(2): error");
}

TEST_CASE("line directives are left out in every spelling, and nothing else is") {
  CHECK(without_line_directives("#line 5\n # 7 \"x.h\" 3\n%: /*\n*/ li\\\nne N\na") ==
        "\n \n\n\n\na");
  const std::string kept = "#define line 1\n#\nR\"(\n#line 2\n)\" /*\n# 3 */ # 4\n#linear\n";
  CHECK(without_line_directives(kept) == kept);
}

TEST_CASE("messages and the line table name the real line, whatever the source claims") {
  const Compiled result = compiled(SourceFolder().cell(
      "#line 90 \"cub/a.cuh\"\n__global__ void scale(float*, float* out, int) {\n"
      "# 1 \"/usr/include/b.h\" 3\n  int idle;\n  *out = 1;\n}"));
  CHECK_MENTIONS(findings_text(result), "answer.cu:4: compile note: variable \"idle\"");
  const ptx::Module module = ptx::parse(result.modules.at(0).ptx);
  const auto& instructions = module.functions.at(0).instructions;
  const auto store = std::find_if(instructions.begin(), instructions.end(),
                                  [](const ptx::Instruction& each) { return each.opcode == "st"; });
  REQUIRE(store != instructions.end());
  const ptx::Location& location = module.locations.at(store->location);
  CHECK(result.files.at(module.files.at(location.file)) == "answer.cu");
  CHECK(location.line == 5);
}

TEST_CASE("what only ptxas refuses is refused") {
  CHECK_MENTIONS(findings_text(compiled(SourceFolder().cell(
                     "\n__global__ void scale(float* in, float* out, int n) {\n"
                     "  __shared__ float big[20000]; big[n] = *in; *out = big[threadIdx.x];\n}"))),
                 "answer.cu:2: compile error: Entry function 'scale' uses too much shared data");
  CHECK_MENTIONS(findings_text(compiled(
                     SourceFolder().cell("__device__ int f();\n__global__ void scale(float*, "
                                         "float* out, int) {\n *out = f(); }"))),
                 "answer.cu:3: compile error: Unresolved extern function 'f'");
}

TEST_CASE("device code may call a constexpr host function only when that is asked for") {
  const SourceFolder files;
  CompileRequest request = files.cell(
      "constexpr float half(float x) { return x / 2; }\n"
      "__host__ __device__ float both(float x) { return half(x); }\n"
      "__global__ void scale(float* in, float* out, int) { *out = half(*in) + both(*in); }");
  CHECK(findings_text(compiled(request)) == "");
  request.relaxed_constexpr = false;
  const std::string refusal = findings_text(compiled(request));
  CHECK_MENTIONS(refusal, "answer.cu:3: compile error: calling a constexpr __host__ function");
  CHECK_MENTIONS(refusal, "compiles as plain nvcc does");
  CHECK_MENTIONS(refusal, "drops the device code");
}

TEST_CASE("a device lambda in host code needs no option") {
  CHECK(findings_text(compiled(SourceFolder().cell(
            "#define ON_GPU __device__\ntemplate <class F> __global__ void each(F f) { f(); }\n"
            "void launch() { each<<<1, 1>>>([] ON_GPU() {}); }\n"
            "__global__ void scale(float*, float*, int) {}"))) == "");
}

TEST_CASE("a file that is not text is named as such") {
  CHECK_MENTIONS(
      findings_text(compiled(SourceFolder().cell(std::string("PK\3\4\0\0\0\0\0\0", 10)))),
      "not a plain text file");
}

TEST_CASE("a program of several files under awkward names builds and knows its own name") {
  const SourceFolder files;
  const std::string folder = "it's $HOME, \"\xC3\xA9\" `x`/";
  files.write(folder + "include/twice.h", "#pragma once\nstruct Once {};\nint twice(int);");
  const CompileRequest request = {
      .sources = {files.write(
                      folder + "a b.cu",
                      "#include <cstdio>\n#include <twice.h>\n#include \"include/twice.h\"\n"
                      "// \xD7\xA2\xCA\xCD\x81\x5C\nint main() {\n"
                      "  printf(__FILE__ WORD \"%d\", twice(1)); }"),
                  files.write(folder + "a b.cpp", "int twice(int x) { return 2 * x; }")},
      .include_dirs = {files.path(folder + "include")},
      .defines = {"WORD=\"$a, b\""}};
  const Compiled result = compiled(request);
  REQUIRE(findings_text(result) == "");
  CHECK(read_file(result.executable).find(request.sources[0].string() + "$a, b") !=
        std::string::npos);
}

TEST_CASE("device functions and variables link across files") {
  const SourceFolder files;
  files.write("both.cuh",
              "#include <cstdio>\nextern __device__ int total;\n__device__ int twice(int);\n"
              "template <class T> __device__ __noinline__ T same(T x) { return x; }\n"
              "static __device__ int own(int x) { return printf(\"%f\", sin(double(same(x)))); }");
  CompileRequest request = files.program(
      "#include \"both.cuh\"\n__global__ void work() { total = twice(own(total)); }\n"
      "int main() { work<<<1, 1>>>(); }");
  request.sources.push_back(files.write("other.cu",
                                        "#include \"both.cuh\"\n__device__ int total = 4;\n"
                                        "__device__ int twice(int x) { return 2 * own(x); }"));
  const Compiled result = compiled(request);
  REQUIRE(findings_text(result) == "");
  REQUIRE(result.modules.size() == 1);
  CHECK_MENTIONS(result.modules[0].ptx, "total = 4");
  CHECK(source_name("__nv_static_23__645f1e30_6_0_m_cu_main__Z4workv") == "work");
  CHECK_MENTIONS(read_file(result.executable), "$str$in1");
}

TEST_CASE("a program links against NVIDIA's own runtime when asked") {
  const SourceFolder files;
  CompileRequest request = files.program(
      "#include <cstdio>\nint main() { printf(\"%s\", cudaGetErrorName(cudaSuccess)); }");
  request.real_runtime = true;
  SUBCASE("from copies") {}
  SUBCASE("with nvcc's flags") { request.nvcc_flags = {"-arch=sm_90a", "-rdc=true", "-lcudart"}; }
  const Compiled result = compiled(request);
  REQUIRE(findings_text(result) == "");
  CHECK(run_process({{result.executable}}).output == "cudaSuccess");
}

TEST_CASE("a missing CUDA call is unsupported, and a missing function of the student's is not") {
  const std::string text = findings_text(compiled(SourceFolder().program(
      "extern \"C\" int cublasXtCreate(void*);\nvoid cudaCheck(int);\nint main() {\n"
      "  cublasXtCreate(nullptr);\n  cudaCheck(1);\n}")));
  CHECK_MENTIONS(text, "answer.cu:4: unsupported error: cublasXtCreate (cuBLAS) is not supported");
  CHECK_MENTIONS(text, "answer.cu:5: compile error: undefined reference to `cudaCheck(int)'");
}

TEST_CASE("an edit to an included file is seen, however it is included") {
  const SourceFolder files;
  for (const std::string include : {"#include \"v.h\"", "#define V \"v.h\"\n#include V"}) {
    const CompileRequest request = files.cell(
        include + "\n__global__ void scale(float*, float* out, int) { *(int*)out = kV; }");
    for (const std::string value : {"123456", "654321"}) {
      files.write("v.h", "constexpr int kV = " + value + ";");
      CHECK_MENTIONS(compiled(request).modules.at(0).ptx, value);
    }
  }
}

TEST_CASE("a host library is built once for many threads, and its errors name its file") {
  const SourceFolder files;
  const auto source = files.write("reference.cpp", "int answer() { return kBase + 2; }");
  std::vector<std::filesystem::path> libraries(3);
  parallel_for(libraries.size(), 3, [&](std::size_t i) {
    libraries[i] = compile_host_library(source, {}, "constexpr int kBase = 40;",
                                        "extern \"C\" int call() { return answer(); }");
  });
  CHECK(libraries[0] == libraries[2]);
  void* library = ::dlopen(libraries[0].c_str(), RTLD_NOW);
  REQUIRE(library != nullptr);
  CHECK(reinterpret_cast<int (*)()>(::dlsym(library, "call"))() == 42);
  try {
    compile_host_library(source, {}, "", "");
    FAIL("it compiled");
  } catch (const Error& error) {
    CHECK_MENTIONS(error.what(), source.string() + ":1:23: error");
  }
}

}  // namespace workbook::testing
