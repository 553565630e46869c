// The functions of cuBLAS and cuRAND, declared as in cuda_api.cpp by how they are passed.
#include <sys/mman.h>

#include <atomic>
#include <string_view>

#include "runtime/client/connection.hpp"
#include "runtime/client/host_functions.hpp"
#include "runtime/library_protocol.hpp"

namespace workbook::runtime {
namespace {

constexpr int failure_of(std::string_view name) {
  return name.starts_with("cublas") ? static_cast<int>(CublasStatus::execution_failed)
                                    : static_cast<int>(CurandStatus::launch_failure);
}

int forward_to_library(Call call, int failure, const LibraryArguments& arguments) {
  finish_host_function();
  if (in_host_function()) call = Call::call_in_host_function;
  const Word* words = arguments.words;
  const int error =
      ask(call, {words[2], words[3], words[4], words[5], word(&arguments)}, current_stack()).error;
  if (error == cudaSuccess) return 0;
  return (error & kLibraryStatus) != 0 ? error & ~kLibraryStatus : failure;
}

/// cuRAND lends out pointers to its tables, so the grader fills a lasting copy.
int lend_table(Call call, void** result, std::atomic<void*>& copy, std::size_t entry_bytes,
               unsigned set = 0) {
  const std::size_t bytes = kQuasiRandomDimensions * entry_bytes;
  void* table = copy;
  const bool is_filled = table != nullptr;
  if (!is_filled)
    table = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (table == MAP_FAILED) return static_cast<int>(CurandStatus::allocation_failed);
  const int status =
      forward_to_library(call, failure_of("curand"), {{is_filled ? 0 : word(table), set}});
  if (status == 0) {
    *result = copy = table;
  } else if (!is_filled) {
    munmap(table, bytes);
  }
  return status;
}

struct StatusText {
  int code;
  const char *name, *text;
};

StatusText text_of_status(int code) {
  static constexpr StatusText kStatuses[] = {
      {0, "CUBLAS_STATUS_SUCCESS", "success"},
      {1, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"},
      {3, "CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"},
      {7, "CUBLAS_STATUS_INVALID_VALUE",
       "an unsupported value or parameter was passed to the function"},
      {8, "CUBLAS_STATUS_ARCH_MISMATCH",
       "the function requires an architectural feature absent from the device"},
      {11, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"},
      {13, "CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"},
      {14, "CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"},
      {15, "CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported"},
      {16, "CUBLAS_STATUS_LICENSE_ERROR", "the license check failed"},
  };
  for (const StatusText& status : kStatuses) {
    if (status.code == code) return status;
  }
  return {code, "unrecognized status", "unrecognized status"};
}

}  // namespace

// Floating arguments have registers of their own, wherever they stand among the others.
#define WORKBOOK_LIBRARY_CALL(name)                                                                \
  WORKBOOK_EXPORT int name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, \
                           Word j, Word k, Word l, Word m, Word n, Word o, Word p, Word q, Word r, \
                           Word s, Word t, Word u, Word v, Word w, Word x, double y, double z) {   \
    return forward_to_library(                                                                     \
        Call::name, failure_of(#name),                                                             \
        {{a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x}, {y, z}});       \
  }
#define WORKBOOK_MESSAGE(name)
#include "runtime/library_calls.def"
#undef WORKBOOK_MESSAGE

WORKBOOK_EXPORT const char* cublasGetStatusName(int code) { return text_of_status(code).name; }
WORKBOOK_EXPORT const char* cublasGetStatusString(int code) { return text_of_status(code).text; }
WORKBOOK_EXPORT const char* cublasLtGetStatusName(int code) { return text_of_status(code).name; }
WORKBOOK_EXPORT const char* cublasLtGetStatusString(int code) { return text_of_status(code).text; }

// Each width has a plain and a scrambled set of direction vectors, with consecutive numbers.
#define WORKBOOK_TABLES(bits)                                                            \
  WORKBOOK_EXPORT int curandGetDirectionVectors##bits(void** result, unsigned set) {     \
    static constinit std::atomic<void*> copies[2] = {};                                  \
    return lend_table(Call::curandGetDirectionVectors##bits, result, copies[set % 2],    \
                      (bits) * (bits) / 8, set);                                         \
  }                                                                                      \
  WORKBOOK_EXPORT int curandGetScrambleConstants##bits(void** result) {                  \
    static constinit std::atomic<void*> copy = nullptr;                                  \
    return lend_table(Call::curandGetScrambleConstants##bits, result, copy, (bits) / 8); \
  }
WORKBOOK_TABLES(32)
WORKBOOK_TABLES(64)

}  // namespace workbook::runtime
