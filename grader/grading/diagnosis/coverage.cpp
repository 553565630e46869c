// Diagnoses from the shape of the part that was written.
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "grading/diagnosis/evidence.hpp"

namespace workbook::diagnosis {
namespace {

struct Box {
  Sides start, size;
};

/// One axis of the written box, beside the data and the launch.
struct Axis {
  char letter;
  const char* unit;
  std::uint64_t start, written, data, blocks, threads;

  /// Names the part that was written, as in "the first 16 rows".
  std::string part() const {
    const char* side = start == 0 ? "first" : "last";
    if (written == 1) return fmt::format("the {} {} is", side, unit);
    return fmt::format("the {} {} {}s are", side, written, unit);
  }
};

/// The box that the written elements fill, if they fill one.
std::optional<Box> written_box(const Evidence& evidence) {
  Sides low{UINT64_MAX, UINT64_MAX, UINT64_MAX};
  Sides high{};
  for (const std::size_t index : evidence.written) {
    const Sides at = sides_of(evidence.output.shape.position(index));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], at[axis]);
      high[axis] = std::max(high[axis], at[axis]);
    }
  }
  const Sides size{high[0] - low[0] + 1, high[1] - low[1] + 1, high[2] - low[2] + 1};
  if (size[0] * size[1] * size[2] != evidence.written.size()) return std::nullopt;
  return Box{low, size};
}

std::string rows_packed_together(const Evidence& evidence) {
  const std::uint64_t elements = evidence.data[0] * evidence.data[1] * evidence.data[2];
  if (evidence.padding_changed == 0 || evidence.data[1] * evidence.data[2] < 2 ||
      evidence.written.size() != elements || evidence.written.back() != elements - 1) {
    return "";
  }
  return fmt::format(
      "The pitch is ignored: the rows of {} were written {} elements apart, but they lie {} apart.",
      evidence.output.name, evidence.data[0], evidence.output.shape.x);
}

std::string padding_written_too(const Evidence& evidence, const Box& box) {
  if (evidence.missing > 0 || box.size[0] <= evidence.data[0]) return "";
  return fmt::format(
      "Each row is written {} elements long, but it holds only {}; the rest is padding. What does "
      "the guard compare the column with?",
      box.size[0], evidence.data[0]);
}

std::string thread_axes_swapped(const Evidence& evidence, const Box& box) {
  const Sides grid = sides_of(evidence.launch->grid);
  const Sides block = sides_of(evidence.launch->block);
  const auto covered_by = [&](std::size_t data_axis, std::size_t thread_axis) {
    const std::uint64_t threads = grid[thread_axis] * block[thread_axis];
    return box.size[data_axis] == std::min(evidence.data[data_axis], threads);
  };
  if (evidence.written_twice > 0) return "";
  for (const auto& [a, b] : {std::pair{0, 1}, {0, 2}, {1, 2}}) {
    const int other = 3 - a - b;
    if (covered_by(a, a) && covered_by(b, b)) continue;
    if (block[a] == 1 || block[b] == 1) continue;
    if (!covered_by(a, b) || !covered_by(b, a) || !covered_by(other, other)) continue;
    return fmt::format(
        "The written part has the shape of the launch turned on its side: the {} and {} axes look "
        "swapped. x runs along a row.",
        "xyz"[a], "xyz"[b]);
  }
  return "";
}

std::string too_few_threads(const Evidence& evidence, const Axis& axis) {
  const std::uint64_t left = axis.data - axis.written;
  const std::string facts = fmt::format(
      "The tail is missing: {} {} of {} {} {} {} for {} {}s.", axis.blocks,
      axis.blocks == 1 ? "block" : "blocks", axis.threads, axis.blocks == 1 ? "makes" : "make",
      axis.written, axis.written == 1 ? "thread" : "threads", axis.data, axis.unit);
  if (evidence.launched_by == LaunchedBy::student && left < axis.threads) {
    return facts + " Was the number of blocks rounded down?";
  }
  if (left == 1) return facts + " Which thread does the last one?";
  return fmt::format("{} Which threads do the other {}?", facts, left);
}

/// Whether each written element lies where `formula` puts its writer, along this axis. A written
/// part that does not start at 0 is counted from the far end.
bool written_by(const Evidence& evidence, const Axis& axis,
                const std::function<std::uint64_t(std::uint64_t, std::uint64_t)>& formula) {
  const OutputMap& output = evidence.output;
  const LaunchRecord& launch = *evidence.launch;
  const std::size_t a = axis.letter - 'x';
  return std::all_of(evidence.written.begin(), evidence.written.end(), [&](std::size_t index) {
    if (output.writers[index] < 0) return false;
    const auto writer = static_cast<std::uint64_t>(output.writers[index]);
    const std::uint64_t place = sides_of(output.shape.position(index))[a];
    return formula(sides_of(launch.grid.position(writer / launch.block.count()))[a],
                   sides_of(launch.block.position(writer % launch.block.count()))[a]) ==
           (axis.start == 0 ? place : axis.data - 1 - place);
  });
}

/// Several threads wrote the same elements. Which ones they were identifies the formula.
std::string colliding_indices(const Evidence& evidence, const Axis& axis) {
  if (axis.blocks < 2 || axis.threads < 2) return "";
  const auto index_is = [&](std::uint64_t per_block, std::uint64_t per_thread) {
    return written_by(evidence, axis, [&](std::uint64_t block, std::uint64_t thread) {
      return block * per_block + thread * per_thread;
    });
  };
  const bool no_block = index_is(0, 1), no_thread = index_is(1, 0), no_product = index_is(1, 1);
  const bool grid_dim = index_is(axis.blocks, 1);
  const char* cause = nullptr;
  if (no_block && no_thread) return "";
  if (no_block) {
    cause = "That is only the first block's share. Does the index use blockIdx.{0}?";
  } else if (no_thread) {
    cause = "That is one for each block. Does the index use threadIdx.{0}?";
  } else if (no_product) {
    cause = "That is what blockIdx.{0} + threadIdx.{0} reaches. How far apart should blocks start?";
  } else if (grid_dim) {
    cause =
        "Blocks start gridDim.{0} apart, which counts blocks. Which variable counts the threads "
        "of a block?";
  } else {
    return "";
  }
  return fmt::format("Only {} written, by several threads at once. {}", axis.part(),
                     fmt::format(fmt::runtime(cause), axis.letter));
}

std::string short_axis(const Evidence& evidence, const Axis& axis) {
  const bool at_an_end = axis.start == 0 || axis.start + axis.written == axis.data;
  if (!at_an_end) return "";
  if (evidence.written_twice > 0) return colliding_indices(evidence, axis);
  if (axis.written == axis.blocks * axis.threads) return too_few_threads(evidence, axis);
  const bool one_short = axis.written + 1 == axis.data;
  const bool whole_blocks = axis.written % axis.threads == 0;
  // When the one missing element has a block to itself, either could be the cause.
  if (one_short && (whole_blocks || axis.written == 1)) return "";
  if (one_short) {
    return fmt::format("Off by one: only the {} {} is missing. Look at the bounds of the index.",
                       axis.start == 0 ? "last" : "first", axis.unit);
  }
  const auto first_block_only = [](std::uint64_t block, std::uint64_t thread) {
    return block == 0 ? thread : UINT64_MAX;
  };
  if (axis.written == axis.threads && written_by(evidence, axis, first_block_only)) {
    return fmt::format("Only {} written: the first block's share. What do the other blocks do?",
                       axis.part());
  }
  if (axis.written == (axis.blocks - 1) * axis.threads && axis.data < axis.blocks * axis.threads) {
    return "The tail is missing: the last block, which is only partly full, wrote nothing.";
  }
  return "";
}

std::string short_box(const Evidence& evidence, const Box& box) {
  if (std::string cause = thread_axes_swapped(evidence, box); !cause.empty()) return cause;
  const bool flat = evidence.data[1] * evidence.data[2] == 1;
  const Sides grid = sides_of(evidence.launch->grid);
  const Sides block = sides_of(evidence.launch->block);
  // A row of the data need not be a row of threads when the two differ in their dimensions.
  if (flat != (grid[1] * grid[2] * block[1] * block[2] == 1)) return "";
  const std::array units = {flat ? "element" : "column", "row", "slice"};
  for (std::size_t a = 0; a < 3; ++a) {
    if (box.size[a] >= evidence.data[a]) continue;
    return short_axis(evidence, {"xyz"[a], units[a], box.start[a], box.size[a], evidence.data[a],
                                 grid[a], block[a]});
  }
  return "";
}

std::string evenly_spaced(const Evidence& evidence) {
  const std::vector<std::size_t>& written = evidence.written;
  if (written.size() < 3) return "";
  const std::size_t step = written[1] - written[0];
  for (std::size_t i = 2; i < written.size(); ++i) {
    if (written[i] - written[i - 1] != step) return "";
  }
  if (step == 1 || step == evidence.output.shape.x) return "";
  return fmt::format("The written elements lie {} apart, and those between them are skipped.",
                     step);
}

}  // namespace

std::string from_coverage(const Evidence& evidence) {
  if (std::string cause = rows_packed_together(evidence); !cause.empty()) return cause;
  const std::optional<Box> box = written_box(evidence);
  if (!box) return evenly_spaced(evidence);
  if (evidence.padding_changed > 0) return padding_written_too(evidence, *box);
  if (evidence.missing == 0 || evidence.launch == nullptr) return "";
  return short_box(evidence, *box);
}

}  // namespace workbook::diagnosis
