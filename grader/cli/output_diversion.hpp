// Keeps a program's output apart from a report.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include "storage/descriptor.hpp"

namespace workbook::cli {

/// While it lives, what children print goes to standard error, leaving standard output to a report.
class OutputDiversion {
 public:
  OutputDiversion() : saved_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
  }
  OutputDiversion(const OutputDiversion&) = delete;
  OutputDiversion& operator=(const OutputDiversion&) = delete;
  ~OutputDiversion() { dup2(saved_.get(), STDOUT_FILENO); }

 private:
  Descriptor saved_;
};

}  // namespace workbook::cli
