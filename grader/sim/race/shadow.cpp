#include "sim/race/shadow.hpp"

#include <bit>

namespace workbook::sim {
namespace {

template <typename T>
void repeat_cells(ZeroedBuffer<T>& plane, std::uint64_t cells, std::uint32_t shift) {
  if (!plane) return;
  ZeroedBuffer<T> finer = make_zeroed<T>(cells);
  for (std::uint64_t cell = 0; cell < cells; ++cell) {
    if (const T value = plane[cell >> shift]; value != 0) finer[cell] = value;
  }
  plane = std::move(finer);
}

}  // namespace

Plane& Shadow::plane_for(AccessClass type, int slot, Epoch time) {
  Plane& plane = planes_[static_cast<int>(type)][slot];
  if (!plane.who) plane.who = make_zeroed<std::uint64_t>(cells());
  if (!plane.when && time != 0) plane.when = make_zeroed<Epoch>(cells());
  return plane;
}

void Shadow::split_cells(std::uint32_t bytes) {
  const std::uint32_t by = cell_shift_ - std::countr_zero(bytes);
  cell_shift_ -= by;
  for (auto& pair : planes_) {
    for (Plane& plane : pair) {
      repeat_cells(plane.who, cells(), by);
      repeat_cells(plane.when, cells(), by);
    }
  }
}

}  // namespace workbook::sim
