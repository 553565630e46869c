// Starts a process. Private to this component: others use Child or run_process.
#pragma once

#include <sys/types.h>

#include <array>
#include <memory>

#include "process/jail.hpp"
#include "process/process.hpp"
#include "storage/descriptor.hpp"

namespace workbook {

struct Pipe {
  Descriptor read, write;
};

Pipe make_pipe();

struct Spawned {
  pid_t pid = 0;
  pid_t kill_target = 0;       ///< Its process group, negated, unless it shares our terminal.
  Pipe lifeline;               ///< When this closes, as at our death, the kernel kills the target.
  std::unique_ptr<Jail> jail;  ///< Of a confined child.
};

/// `streams` become its standard input, output and error. Throws Error.
Spawned spawn(const ProcessRequest& request, std::array<int, 3> streams);

}  // namespace workbook
