// Makes an OutputMap from a kernel imitated on the CPU, for tests of diagnoses and pictures.
#pragma once

#include <cmath>
#include <functional>

#include "course/random.hpp"
#include "grading/result.hpp"

namespace workbook::testing {

class ImitatedRun {
 public:
  struct Thread {
    Dim3 block, thread;
    std::int64_t x, y, z;  ///< The usual global indices.
  };

  /// Rows are `shape.x` apart, and hold `width` elements; all of them, when `width` is 0.
  ImitatedRun(Dim3 shape, Dim3 grid, Dim3 block, std::uint32_t width = 0, std::uint64_t seed = 1)
      : output{.name = "out", .shape = shape}, launches{{.grid = grid, .block = block}} {
    Random random(seed);
    for (std::uint64_t i = 0; i < shape.count(); ++i) {
      const bool padding = width != 0 && i % shape.x >= width;
      output.states.push_back(padding ? ElementState::padding : ElementState::never_written);
      output.expected.push_back(static_cast<float>(random.real(-100, 100)));
      output.before.push_back(static_cast<float>(random.real(-100, 100)));
    }
    output.got.assign(shape.count(), NAN);
    output.writers.assign(shape.count(), -1);
  }

  void run(const std::function<void(const Thread&)>& kernel) {
    const Dim3 grid = launches[0].grid;
    const Dim3 block = launches[0].block;
    for (writer_ = 0; writer_ < grid.count() * block.count(); ++writer_) {
      const Dim3 b = grid.position(writer_ / block.count());
      const Dim3 t = block.position(writer_ % block.count());
      kernel({b, t, b.x * block.x + t.x, b.y * block.y + t.y, b.z * block.z + t.z});
    }
  }

  double right(std::int64_t index) const { return inside(index) ? output.expected[index] : 0; }
  void store_right(std::int64_t index) { store(index, right(index)); }

  void store(std::int64_t index, double value) {
    const auto writer = static_cast<std::int64_t>(writer_);
    if (!inside(index)) return output.strays.push_back({index, writer});
    ElementState& state = output.states[index];
    if (state == ElementState::padding || state == ElementState::padding_changed) {
      state = ElementState::padding_changed;
    } else if (state != ElementState::never_written) {
      state = ElementState::written_twice;
    } else {
      state = value == output.expected[index] ? ElementState::right : ElementState::wrong;
    }
    output.got[index] = value;
    output.writers[index] = writer;
  }

  OutputMap output;
  std::vector<LaunchRecord> launches;

 private:
  bool inside(std::int64_t index) const {
    return static_cast<std::uint64_t>(index) < output.states.size();
  }

  std::uint64_t writer_ = 0;
};

}  // namespace workbook::testing
