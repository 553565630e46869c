// Decodes a kernel. What the simulator does not implement is refused here, by name.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ptx/module.hpp"
#include "sim/checks/sites.hpp"
#include "sim/decode/program.hpp"

namespace workbook::sim {

struct LoadedModule {
  ptx::Module ptx;
  std::map<std::string, std::string> files;
  std::vector<DevicePointer> addresses;  ///< By variable; 0 for shared and undefined ones.
};

struct Unsupported {
  std::string what;  ///< Such as "textures (tex.2d.v4.f32.f32)".
  SourceLine where;

  Finding finding() const;
};

/// Throws Unsupported.
Program decode(const LoadedModule& module, std::uint32_t kernel, Sites& sites);

}  // namespace workbook::sim
