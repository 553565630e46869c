// Timing loops make the same launch hundreds of times. Once it changes nothing, it would do exactly
// the same again, so its result is given again.
#pragma once

#include <optional>

#include "device/launch.hpp"

namespace workbook::sim {

class IdleLaunch {
 public:
  /// Takes note of a launch that has just run, and had no effect.
  void consider(const Launch& launch, const LaunchResult& result);
  /// The result of `launch`, if it repeats that one; else null.
  const LaunchResult* result_of(const Launch& launch) const;
  /// For anything else that the device does.
  void forget() { last_.reset(); }

 private:
  struct Remembered {
    Launch launch;
    LaunchResult result;
  };

  std::optional<Remembered> last_;
};

}  // namespace workbook::sim
