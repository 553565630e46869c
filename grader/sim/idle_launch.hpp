// Timing loops make the same launch hundreds of times. Once it changes nothing, it would do exactly
// the same again, so its result is given again.
#pragma once

#include <optional>

#include "device/launch.hpp"
#include "sim/machine.hpp"

namespace workbook::sim {

class IdleLaunch {
 public:
  explicit IdleLaunch(Machine& machine) : machine_(machine) {}

  /// Takes note of the launch that has just run.
  void consider(const Launch& launch, const LaunchResult& result);
  /// The result of `launch`, if it repeats the last work, and that changed nothing.
  std::optional<LaunchResult> repeat(const Launch& launch);
  /// For a change of memory that is no piece of work, such as a release.
  void forget() { last_.reset(); }

 private:
  struct Remembered {
    Launch launch;
    LaunchResult result;
    Serial work;
  };

  Machine& machine_;
  std::optional<Remembered> last_;
};

}  // namespace workbook::sim
