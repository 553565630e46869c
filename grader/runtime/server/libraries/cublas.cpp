#include "runtime/server/libraries/cublas.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace workbook::runtime {

BlasHandle& blas_handle(Session& session, Handle handle) {
  const auto found = session.libraries.blas.find(handle);
  if (found != session.libraries.blas.end()) return found->second;
  throw library_failure(CublasStatus::not_initialized,
                        "the handle was never created, or has been destroyed",
                        "Call cublasCreate first.");
}

CallFailure invalid_blas_value(std::string message, std::string advice) {
  return library_failure(CublasStatus::invalid_value, std::move(message), std::move(advice));
}

void require_blas_pointer(std::string_view name, Address pointer) {
  if (pointer == 0) throw invalid_blas_value(fmt::format("{} is a null pointer", name));
}

void require_not_negative(std::initializer_list<Side> sides) {
  for (const Side& side : sides) {
    if (side.length < 0)
      throw invalid_blas_value(fmt::format("{} is negative: {}", side.name, side.length));
  }
}

bool is_transposed(std::string_view name, int operation) {
  if (operation >= 0 && operation <= 2) return operation != 0;
  throw invalid_blas_value(
      fmt::format("{} is {}, and not CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C", name, operation));
}

Operand matrix_operand(std::string_view name, Address start, NumberType type, Side rows,
                       Side columns, Side ld, bool transposed) {
  if (transposed) std::swap(rows, columns);
  if (ld.length < std::max<std::int64_t>(rows.length, 1)) {
    throw invalid_blas_value(
        fmt::format("{} is {}, and must be at least {}: {} is stored with {} = {} rows", ld.name,
                    ld.length, std::max<std::int64_t>(rows.length, 1), name, rows.name,
                    rows.length),
        ld.length == columns.length
            ? "That is the length of a row, but cuBLAS stores matrices by columns, and so sees a "
              "row-major one transposed. For row-major C = A B, ask gemm for B A, with the sizes "
              "n, m, k and the leading dimensions n, k, n."
            : "cuBLAS stores matrices by columns: a leading dimension is the number of elements "
              "from the start of one column to the next.");
  }
  return {name, start, type, std::uint64_t(rows.length), std::uint64_t(columns.length), ld.length};
}

Operand device_scalar(std::string_view name, Address address, NumberType type) {
  return {.name = name,
          .start = address,
          .type = type,
          .advice_if_on_host =
              "The pointer mode is CUBLAS_POINTER_MODE_DEVICE. For a scalar on "
              "the host, set CUBLAS_POINTER_MODE_HOST."};
}

void require_host_scalar(Session& session, std::string_view name, Address address) {
  if (session.memory.kind_at(address) != MemoryKind::device) return;
  CallFailure failure = invalid_blas_value(
      fmt::format("{} is in device memory, and the pointer mode has the host follow it", name),
      "Pass the address of a host variable, or call cublasSetPointerMode with "
      "CUBLAS_POINTER_MODE_DEVICE.");
  failure.kind = FindingKind::invalid_pointer;
  throw std::move(failure);
}

Coefficient::Coefficient(Session& session, bool on_device, std::string_view name, Address address,
                         NumberType type)
    : where_(device_scalar(name, address, type)) {
  require_blas_pointer(name, address);
  if (on_device) return;
  require_host_scalar(session, name, address);
  Numbers number(type, 1);
  session.read_later(number.bytes(), address);
  session.link.flush();
  known_ = number[0];
}

}  // namespace workbook::runtime
