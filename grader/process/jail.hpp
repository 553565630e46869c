// The sandbox of one child: made ready in the grader, entered by the child, watched from outside.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "process/job_user.hpp"
#include "process/process.hpp"
#include "process/sandbox.hpp"
#include "process/syscall_filter.hpp"

namespace workbook {

constexpr std::uint64_t kMostThreads = 256, kMostOpenFiles = 256, kStackBytes = 8 << 20;

/// What Landlock lets any child of that role read: the system's libraries, and little else.
std::vector<std::filesystem::path> system_paths(Confinement::Role role);

class Jail {
 public:
  /// Throws Error if there is no sandbox to be had.
  Jail(const Confinement& confinement, std::uint64_t memory_limit);

  /// For the child, just before it execs. Returns the step that failed, or null.
  const char* enter();

  /// The limits that the kernel cannot keep for us.
  bool has_filled_scratch() const;
  static bool has_too_many_threads(pid_t pid);

 private:
  bool limit_resources() const;
  bool drop_capabilities() const;

  Confinement confinement_;
  std::uint64_t memory_limit_;
  SandboxKind kind_;
  SyscallFilter filter_;
  Descriptor landlock_rules_;
  std::optional<JobUser> user_;
};

}  // namespace workbook
