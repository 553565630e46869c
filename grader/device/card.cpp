#include "device/card.hpp"

#include <algorithm>
#include <cstdint>

namespace workbook {

Target Card::target() const {
  const auto whole = [](double figure) { return static_cast<std::uint32_t>(figure); };
  Target target = kTarget;
  target.major = static_cast<int>(architecture) / 10;
  target.minor = static_cast<int>(architecture) % 10;
  target.multiprocessors = whole(multiprocessors);
  target.multiprocessor.threads = whole(threads);
  target.multiprocessor.blocks = whole(blocks);
  target.multiprocessor.registers = whole(registers);
  target.multiprocessor.shared_bytes = whole(shared_bytes);
  target.multiprocessor.reserved_shared_bytes = whole(reserved_shared_bytes);
  constexpr double kMostSimulated = 1 << 20;
  target.opt_in_shared_bytes = whole(std::clamp<double>(
      shared_bytes - reserved_shared_bytes, kTarget.opt_in_shared_bytes, kMostSimulated));
  if (target.major >= 8) target.multiprocessor.shared_granule = 128;
  return target;
}

}  // namespace workbook
