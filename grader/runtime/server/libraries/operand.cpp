#include "runtime/server/libraries/operand.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace workbook::runtime {
namespace {

/// A strided vector takes one for each element.
constexpr std::uint64_t kMostRanges = 1 << 24;

std::string shape_of(const Operand& operand) {
  if (operand.rows == 1 && std::abs(operand.ld) == 1)
    return fmt::format("{} element{}", operand.columns, operand.columns == 1 ? "" : "s");
  if (operand.rows == 1)
    return fmt::format("{} elements, {} apart", operand.columns, std::abs(operand.ld));
  return fmt::format("{} rows by {} columns that start {} apart", operand.rows, operand.columns,
                     operand.ld);
}

[[noreturn]] void refuse_host_pointer(const Session& session, const Operand& operand,
                                      const std::string& name, Address start) {
  if (start == 0) {
    throw BadOperand{FindingKind::invalid_pointer, fmt::format("is given a null {}", name),
                     session.failed_allocation != 0 ? kAdviceAfterFailedAllocation : "",
                     std::nullopt, session.failed_allocation};
  }
  const auto variable = session.modules.variable_named_by(start);
  throw BadOperand{FindingKind::invalid_pointer,
                   fmt::format("needs {} in device memory, and is given a host pointer", name),
                   variable ? fmt::format("In host code, {} is not the address of the device "
                                          "variable. Get that from cudaGetSymbolAddress.",
                                          *variable)
                            : std::string(operand.advice_if_on_host)};
}

/// Where the device has the matrix at `start`, which must lie in one live allocation.
DevicePointer checked_start(Session& session, const Operand& operand, std::uint64_t index,
                            Address start) {
  const auto name = [&] {
    return operand.batch > 1 || operand.by_pointers
               ? fmt::format("matrix {} of {}", index, operand.name)
               : std::string(operand.name);
  };
  if (session.memory.kind_at(start) == MemoryKind::registered)
    start = session.memory.device_view(start);
  std::optional<Allocation> allocation = session.device.find(start);
  // A stride may lead to another allocation. If it leads to none, it has left the first.
  if (index > 0 && !operand.by_pointers &&
      session.memory.allocation_at(session.memory.host_view(start)) == nullptr) {
    if (auto first = session.device.find(operand.start)) allocation = std::move(first);
  }
  if (!allocation) refuse_host_pointer(session, operand, name(), start);

  const Array& array = allocation->array;
  if (allocation->freed) {
    throw BadOperand{FindingKind::invalid_pointer,
                     fmt::format("is given {} as {}, after it was freed", array.name, name())};
  }
  const auto size = static_cast<std::int64_t>(bytes_of(operand.type));
  if (start % size != 0) {
    throw BadOperand{
        FindingKind::misaligned,
        fmt::format("is given {} at an address that is no multiple of {}", name(), size)};
  }
  const std::int64_t lowest = static_cast<std::int64_t>(start - array.address) / size;
  const std::int64_t highest =
      lowest +
      static_cast<std::int64_t>((operand.columns - 1) * std::abs(operand.ld) + operand.rows - 1);
  const std::uint64_t length = array.bytes / size;
  if (lowest >= 0 && static_cast<std::uint64_t>(highest) < length) return start;
  const ArrayElement element{array.name, lowest < 0 ? lowest : highest, length};
  throw BadOperand{
      FindingKind::out_of_bounds,
      fmt::format("goes outside {}, which has {} elements of {} bytes: {}, of {}, reaches {}[{}]",
                  array.name, length, size, name(), shape_of(operand), array.name, element.index),
      operand.rows == 1 ? "Lengths and increments count elements, and cudaMalloc counts bytes."
                        : "cuBLAS stores matrices by columns. Check the sizes, the leading "
                          "dimension and the transposes against the allocation.",
      element};
}

void sort_by_start(std::vector<ByteRange>& ranges) {
  const auto by_start = [](ByteRange a, ByteRange b) { return a.start < b.start; };
  if (!std::is_sorted(ranges.begin(), ranges.end(), by_start))
    std::sort(ranges.begin(), ranges.end(), by_start);
}

}  // namespace

std::vector<ByteRange> locate(Session& session, const Operand& operand,
                              const std::vector<Address>& starts) {
  const std::uint64_t size = bytes_of(operand.type), step = std::abs(operand.ld) * size;
  const bool is_dense = operand.columns == 1 || operand.ld == std::int64_t(operand.rows);
  const std::uint64_t pieces = is_dense ? 1 : operand.columns;
  const std::uint64_t piece_bytes = operand.elements_each() / pieces * size;
  std::vector<ByteRange> ranges;
  for (std::uint64_t index = 0; index < starts.size(); ++index) {
    const DevicePointer start = checked_start(session, operand, index, starts[index]);
    // With no increment, or a short stride, an operand is larger than its memory.
    if (pieces > kMostRanges / (index + 1) ||
        pieces * piece_bytes > session.request.device_memory_bytes / (index + 1)) {
      throw BadOperand{
          FindingKind::unsupported,
          fmt::format("has more elements in {} than the simulator has room for", operand.name)};
    }
    for (std::uint64_t piece = 0; piece < pieces; ++piece) {
      const Address at = start + (operand.ld < 0 ? pieces - 1 - piece : piece) * step;
      ranges.push_back({at, at + piece_bytes});
    }
  }
  return ranges;
}

bool overlap(std::vector<ByteRange> ranges) {
  sort_by_start(ranges);
  return std::adjacent_find(ranges.begin(), ranges.end(), [](ByteRange a, ByteRange b) {
           return b.start < a.end;
         }) != ranges.end();
}

bool overlap(const std::vector<ByteRange>& a, const std::vector<ByteRange>& b) {
  std::vector<ByteRange> left = a, right = b;
  sort_by_start(left);
  sort_by_start(right);
  for (auto x = left.begin(), y = right.begin(); x != left.end() && y != right.end();) {
    if (x->start < y->end && y->start < x->end) return true;
    ++(x->end <= y->start ? x : y);
  }
  return false;
}

}  // namespace workbook::runtime
