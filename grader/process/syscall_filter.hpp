// The seccomp allow-lists of the compiler and of students' host code.
#pragma once

#include <linux/filter.h>

#include <vector>

#include "process/process.hpp"

namespace workbook {

/// A call that is not listed fails with ENOSYS, from which the C library knows how to fall back.
class SyscallFilter {
 public:
  /// Throws Error.
  SyscallFilter(Confinement::Role role, bool may_write_files);

  /// Binds the calling process for good. Allocates nothing, so safe after vfork.
  bool enter();

 private:
  std::vector<sock_filter> program_;
};

}  // namespace workbook
