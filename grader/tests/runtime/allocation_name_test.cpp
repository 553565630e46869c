#include <doctest/doctest.h>

#include "runtime/server/allocation_name.hpp"

namespace workbook::runtime {
namespace {

std::string name_from(const std::vector<std::string>& statements) {
  return allocation_name(statements).value_or("?");
}

TEST_CASE("an allocation is named after the pointer that receives it") {
  CHECK(name_from({"  cudaMalloc(&d_a, bytes);"}) == "d_a");
  CHECK(name_from({"CHECK(cudaMallocManaged((void **) &grid.cells[i], n));"}) == "grid.cells[i]");
  CHECK(name_from({"err = cudaMalloc(reinterpret_cast<void**>(&s->rows), n);"}) == "s->rows");
  CHECK(name_from({"float* x; cudaHostAlloc(&(x), n, 0);"}) == "x");
  CHECK(name_from({"cudaMalloc(&d_in, n);", "int status = run(n);"}) == "d_in");
  CHECK(name_from({"thrust::device_vector<int> keys(n, 0);"}) == "keys");
}

TEST_CASE("a helper's allocation is named by its caller") {
  CHECK(name_from({"cudaMalloc(&p, n);", "  float* weights = upload(w);"}) == "weights");
  CHECK(name_from({"cudaMalloc(&ptr, n);", "DeviceArray<int> sums(n);"}) == "sums");
  CHECK(name_from({"cudaMalloc(ptr, n);", "allocate(&d_out, n);"}) == "d_out");
}

TEST_CASE("a line with several allocations names none, rather than the wrong one") {
  CHECK(name_from({"cudaMalloc(&a, n); cudaMalloc(&b, n);"}) == "?");
  CHECK(name_from({"thrust::device_vector<int> a(n), b(n);"}) == "?");
  CHECK(name_from({"cudaMalloc(&p, n);", "int *a = make(n), *b = make(n);"}) == "p");
  CHECK(name_from({"cudaMalloc(&p, n);", "int main() { int* a = make(n); }"}) == "p");
  CHECK(name_from({""}) == "?");
}

}  // namespace
}  // namespace workbook::runtime
