#include "sim/race/access_logger.hpp"

#include <algorithm>

namespace workbook::sim {
namespace {

/// An irregular log is folded at the first size. One that cannot be ends the logging at the second.
constexpr std::size_t kFoldedLogBytes = 4 << 20, kMostLogBytes = 128 << 20;

/// Idle lanes carry on the step between the first two that are active, so that the pattern will
/// also fit when other lanes are.
LanePattern pattern_of(const Footprint& footprint, std::uint32_t shift) {
  const std::uint32_t first = first_lane(footprint.lanes);
  const auto step_of = [&](std::uint32_t lane) {
    return static_cast<std::int32_t>(footprint.offsets[lane] - footprint.offsets[first]) >> shift;
  };
  LanePattern pattern;
  for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) pattern.steps[lane] = step_of(lane);
  if (const LaneMask rest = footprint.lanes & (footprint.lanes - 1); rest != 0) {
    const std::uint32_t second = first_lane(rest);
    const std::uint32_t each = step_of(second) / static_cast<std::int32_t>(second - first);
    for (const std::uint32_t lane : EachLane{~footprint.lanes}) {
      pattern.steps[lane] = each * (lane - first);
    }
  }
  pattern.repeats = 0;
  for (std::uint32_t lane = 1; lane < kWarpSize; ++lane) {
    pattern.repeats |= pattern.steps[lane] == pattern.steps[lane - 1] ? kLaneBits[lane] : 0;
  }
  return pattern;
}

}  // namespace

void AccessLogger::begin_launch(LaunchAccesses& accesses, bool proves) {
  if (!cursors_) cursors_ = make_zeroed<Cursor>(kMaxThreadsPerBlock / kWarpSize * kCursorsPerWarp);
  accesses_ = &accesses;
  proves_ = proves;
  // What failed may have left anything behind.
  if (std::exchange(has_failed_, false)) block_claims_ = {};
  block_claims_.claims.clear();
  arrays_.clear();
  arrays_of_block_.clear();
  block_ = UINT64_MAX;
  batch_stamp_ = ++stamp_;
}

AccessLogger::OpenArray& AccessLogger::open(const Region& region) {
  const auto [entry, added] = arrays_.try_emplace(&region);
  if (added) entry->second = {{&region, &accesses_->of(region.array)}, kFoldedLogBytes};
  return entry->second;
}

void AccessLogger::begin_block(std::uint64_t block) {
  close_block();
  block_ = block;
}

void AccessLogger::close_block() {
  for (OpenArray* array : arrays_of_block_) {
    close_runs(*array);
    array->is_in_block = false;
  }
  arrays_of_block_.clear();
}

void AccessLogger::close_runs(OpenArray& array) {
  ArrayAccesses::Part& part = array.part;
  ++stamp_;
  if (part.log.open_runs().empty()) return;
  if (proves_ && !has_failed_) {
    has_failed_ = !block_claims_.add_block(array.region->array.address, part.log);
  }
  for (const AccessRun& run : part.log.open_runs()) {
    part.reach[run.kind()].widen(run.reach());
    if (run.is_distant) part.distant.widen(run.reach());
  }
  part.log.close_block(block_);
}

std::uint32_t AccessLogger::pattern_for(AccessLog& log, std::uint32_t hint,
                                        const Footprint& footprint, std::uint32_t shift) {
  if (footprint.contiguous || std::has_single_bit(footprint.lanes)) return AccessRun::kAdjacent;
  const auto latest = static_cast<std::uint32_t>(log.patterns.size() - 1);
  for (const std::uint32_t known : {std::min(hint, latest), AccessRun::kAdjacent, latest}) {
    const LanePattern& pattern = log.patterns[known];
    if (fits(pattern, offset_by(pattern, footprint, shift), footprint, shift)) return known;
  }
  log.patterns.push_back(pattern_of(footprint, shift));
  return latest + 1;
}

void AccessLogger::make_room(OpenArray& array) {
  AccessLog& log = array.part.log;
  // A block's writes must stay until it ends, to be checked against its other accesses.
  const bool can_fold = std::ranges::none_of(
      log.open_runs(), [](const AccessRun& run) { return run.kind() == AccessKind::write; });
  if (proves_ && !can_fold && log.bytes() < kMostLogBytes) {
    array.next_look = log.bytes() + kFoldedLogBytes;
    return;
  }
  has_failed_ |= proves_ && !can_fold;
  close_runs(array);
  array.part.logged_bytes += log.bytes();
  array.part.has_folded = true;
  array.whole->fold(log);
  array.next_look = kFoldedLogBytes;
}

void AccessLogger::begin_run(Cursor& cursor, AccessRun::Source source, Epoch phase,
                             const Footprint& footprint) {
  const Region& region = *footprint.region;
  if (cursor.stamp < batch_stamp_ || cursor.array->region != &region)
    cursor = {.array = &open(region)};
  OpenArray& array = *cursor.array;
  if (!std::exchange(array.is_in_block, true)) arrays_of_block_.push_back(&array);
  AccessLog& log = array.part.log;
  if (log.bytes() > array.next_look) [[unlikely]]
    make_room(array);
  const std::uint32_t shift = source.shift;
  const std::uint32_t pattern = pattern_for(log, cursor.pattern, footprint, shift);
  cursor = {stamp_, &array, static_cast<std::uint32_t>(log.runs.size()), pattern};
  log.runs.push_back({.source = source,
                      .lanes = footprint.lanes,
                      .pattern = pattern,
                      .count = 1,
                      .offset = offset_by(log.patterns[pattern], footprint, shift),
                      .phase = phase,
                      .first = {footprint.lowest, footprint.highest + (1U << shift)}});
}

std::vector<AccessLogger::ArrayPart> AccessLogger::take_parts() {
  close_block();
  std::vector<ArrayPart> parts;
  parts.reserve(arrays_.size());
  for (auto& [region, array] : arrays_) {
    array.part.logged_bytes += array.part.log.bytes();
    if (array.whole->is_irregular()) array.whole->fold(array.part.log);
    parts.push_back(std::move(static_cast<ArrayPart&>(array)));
  }
  arrays_.clear();
  batch_stamp_ = ++stamp_;
  return parts;
}

}  // namespace workbook::sim
