// Answers that are greedy in one way or another, chosen by `mode` so that they compile once.
#include "grading/memory_cap.hpp"

#include <string>

#include "tests/grading/draft_cell.hpp"
#include "tests/support/paths.hpp"

namespace workbook::testing {
namespace {

const char* const kGreedySpec = R"(
host: run
params:
  - {name: out, type: int, size: n, role: out}
  - {name: n, type: int}
  - {name: mode, type: int}
variables: {n: 1}
cases:
  - {name: barely touched, mode: 0}
  - {name: touched all over, mode: 1}
  - {name: cudaMalloc, mode: 2}
  - {name: pinned, mode: 3}
  - {name: heap, mode: 4}
  - {name: heap freed, mode: 5}
  - {name: negative size, mode: 6}
  - {name: ends itself, mode: 7}
)";

const char* const kGreedyAnswer = R"(#include <csignal>
#include <cstdlib>
__device__ char big[400 << 20];
__global__ void fill(int* out, int step) {
  big[threadIdx.x * step] = 1;
  if (threadIdx.x == 0) *out = 7;
}
void run(int* out, int n, int mode) {
  char* p = nullptr;
  if (mode == 2) cudaMalloc(&p, size_t{3} << 30);
  if (mode == 3) cudaMallocHost(&p, size_t{1} << 30);
  if (mode == 4) p = (char*)calloc(1, size_t{1} << 30);
  for (int i = 0; mode == 5 && i < 4; ++i) free(calloc(1, 600 << 20));
  if (mode == 6) cudaMalloc(&p, n - 9);
  if (mode == 7) raise(SIGKILL);
  fill<<<1, 1024>>>(out, mode == 1 ? 400 << 10 : 1);
})";

}  // namespace

TEST_CASE("an answer past the memory cap is told what asked, and untouched memory is free") {
  const DraftCell draft(kGreedySpec, "void reference(Out<int> out, int, int) { out[0] = 7; }");
  const CellResult result = draft.grade(kGreedyAnswer);
  const std::string passed =
      ": the answer passes the memory cap of 1024 MiB: there is no room for ";
  CHECK(result.verdict == Verdict::unsupported);
  check_errors(result, "barely touched", "");
  check_errors(result, "touched all over", passed + "the race check's record of big");
  check_errors(result, "cudaMalloc", "unsupported:10" + passed + "p (3072 MiB)");
  check_errors(result, "pinned", "unsupported:11" + passed + "p (");
  check_errors(result, "heap", "unsupported:12" + passed + "the host code's malloc");
  check_errors(result, "heap freed", "");
  check_errors(result, "negative size", "the size is -8 bytes");
  check_errors(result, "ends itself", "crash:15: the program was killed");
}

TEST_CASE("the memory cap is 1 GiB for every stock cell, and grows with a cell's data") {
  for (const CellRef& ref : load_course(source_dir()).cells) {
    CHECK_MESSAGE(memory_cap(load_cell(ref)) == std::uint64_t{1} << 30, ref.id);
  }
  const DraftCell large(
      "host: run\nparams:\n  - {name: out, type: int, size: n, role: out}\n"
      "cases:\n  - {name: small, n: 1}\n  - {name: large, n: {random: [1, 16777216]}}\n",
      "");
  CHECK(memory_cap(large.cell) == std::uint64_t{4} << 30);
}

}  // namespace workbook::testing
