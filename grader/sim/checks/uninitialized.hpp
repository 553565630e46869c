// Reports the use of values that nothing has written. Right kernels load and copy padding that they
// never use, so such a value is an error only when it decides a branch or an address, or when
// something computed from it reaches global memory.
#pragma once

#include "sim/checks/finding_log.hpp"

namespace workbook::sim {

class Uninitialized : public Reporter {
 public:
  using Reporter::Reporter;

  void on(const event::UndefinedUsed& used);
};

/// Says where an undefined value came from, and nothing of its use.
Finding describe_origin(const Origin& origin);

}  // namespace workbook::sim
