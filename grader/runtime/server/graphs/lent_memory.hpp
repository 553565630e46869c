// Memory of the runtime's own that the program can read, for calls that answer with a pointer.
#pragma once

#include <cstddef>
#include <span>

#include "runtime/server/program_link.hpp"
#include "runtime/server/shared_file.hpp"

namespace workbook::runtime {

class LentMemory {
 public:
  LentMemory(SharedFile& file, ProgramLink& link) : file_(file), link_(link) {}

  /// Where the program has a copy of `bytes` from now on. Throws CallFailure.
  Address lend(std::span<const std::byte> bytes);

 private:
  /// Between a cell's host arrays and the handles of CUDA arrays, where Linux puts nothing.
  static constexpr Address kFirst = 0x1e00'0000'0000;

  SharedFile& file_;
  ProgramLink& link_;
  std::span<std::byte> room_;  ///< It ends at `end_`.
  Address end_ = kFirst;
};

}  // namespace workbook::runtime
