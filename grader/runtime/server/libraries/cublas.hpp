// The arguments that cuBLAS's routines share. Each check throws CallFailure, with cuBLAS's status.
#pragma once

#include <string>
#include <string_view>

#include "runtime/server/libraries/library_call.hpp"
#include "runtime/server/libraries/library_work.hpp"

namespace workbook::runtime {

BlasHandle& blas_handle(Session& session, Handle handle);

CallFailure invalid_blas_value(std::string message, std::string advice = "");
void require_blas_pointer(std::string_view name, Address pointer);

/// A size, with the name of its parameter.
struct Side {
  std::string_view name;
  std::int64_t length;
};
void require_not_negative(std::initializer_list<Side> sides);

/// Of a cublasOperation_t.
bool is_transposed(std::string_view name, int operation);

/// The matrix that is `rows` by `columns` once it is transposed, if it is. `ld` is its parameter.
Operand matrix_operand(std::string_view name, Address start, NumberType type, Side rows,
                       Side columns, Side ld, bool transposed = false);

/// A scalar in device memory, where the pointer mode puts it.
Operand device_scalar(std::string_view name, Address address, NumberType type);
/// Fails unless the host can follow `address`, as it does in the host's pointer mode.
void require_host_scalar(Session& session, std::string_view name, Address address);

/// Alpha or beta: read at the call from the host, or by the work from the device.
class Coefficient {
 public:
  Coefficient(Session& session, bool on_device, std::string_view name, Address address,
              NumberType type);

  double value(LibraryWork& work) const { return known_ ? *known_ : work.read(where_)[0]; }
  bool is_known_zero() const { return known_ == 0.0; }

 private:
  Operand where_;
  std::optional<double> known_;
};

}  // namespace workbook::runtime
