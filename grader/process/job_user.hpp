// An unprivileged user that one job has to itself, for root on a kernel without Landlock.
#pragma once

#include <sys/types.h>

#include <filesystem>

#include "storage/descriptor.hpp"

namespace workbook {

/// No other job of any grader on the machine has the same id while this lives. The user owns
/// `scratch` for that long, and then root does again.
class JobUser {
 public:
  /// Throws Error.
  explicit JobUser(std::filesystem::path scratch);
  JobUser(const JobUser&) = delete;
  JobUser& operator=(const JobUser&) = delete;
  ~JobUser();

  /// Makes the calling process this user. Only system calls, so safe after vfork.
  bool become() const;

 private:
  std::filesystem::path scratch_;
  Descriptor lease_;
  uid_t id_;
};

}  // namespace workbook
