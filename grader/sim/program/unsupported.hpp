// What the simulator does not implement is refused by name.
#pragma once

#include <string>

#include "device/finding.hpp"

namespace workbook::sim {

struct Unsupported {
  std::string what;  ///< Such as "sparse textures (tex.2d.v4.f32.f32)".
  SourceLine where;

  Finding finding() const {
    return {.kind = FindingKind::unsupported,
            .where = where,
            .message = "the simulator does not support " + what,
            .advice = "This is a limit of the simulator, not a mistake. --device gpu can run it."};
  }
};

}  // namespace workbook::sim
