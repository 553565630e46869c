// A vector or a matrix that a library works on, and the device memory that it covers.
#pragma once

#include <string_view>
#include <vector>

#include "runtime/server/libraries/numbers.hpp"
#include "runtime/server/session.hpp"

namespace workbook::runtime {

/// Stored by columns. A vector is one row.
struct Operand {
  std::string_view name;  ///< Of its parameter.
  Address start = 0;
  NumberType type = NumberType::f32;
  std::uint64_t rows = 1, columns = 1;
  std::int64_t ld = 1;  ///< Elements from column to column. If negative, the last comes first.
  std::uint64_t batch = 1;
  std::int64_t stride = 0;   ///< Elements from matrix to matrix,
  bool by_pointers = false;  ///< unless `start` is an array of pointers to them.
  /// Each element goes only into the result at its own place, so the result may replace it.
  bool may_be_output = true;
  std::string_view advice_if_on_host = "Copy it to memory from cudaMalloc, and pass that.";

  std::uint64_t elements_each() const { return rows * columns; }
  bool is_empty() const { return rows == 0 || columns == 0 || batch == 0; }
};

inline Operand vector_operand(std::string_view name, Address start, NumberType type,
                              std::uint64_t count, std::int64_t increment = 1) {
  return {name, start, type, 1, count, increment};
}

/// A GPU would fault, or compute with garbage. The message follows the name of the call.
struct BadOperand {
  FindingKind kind;
  std::string message, advice;
  std::optional<ArrayElement> element;
  int other_call = 0;
};

/// Where its elements lie, in their order and without the gaps. Registered memory is given by its
/// mirror. `starts` are those of its matrices. Throws BadOperand.
std::vector<ByteRange> locate(Session& session, const Operand& operand,
                              const std::vector<Address>& starts);

/// Whether any two of these share a byte.
bool overlap(std::vector<ByteRange> ranges);
/// Whether one of `a` shares a byte with one of `b`.
bool overlap(const std::vector<ByteRange>& a, const std::vector<ByteRange>& b);

}  // namespace workbook::runtime
