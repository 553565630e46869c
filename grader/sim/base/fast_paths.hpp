// The switch for every shortcut that the simulator takes. None may change a result.
#pragma once

namespace workbook::sim {

enum class FastPaths : bool { off, on };

}  // namespace workbook::sim
