#include "sim/race/access_logger.hpp"

#include <algorithm>

#include "sim/base/vectorised.hpp"

namespace workbook::sim {
namespace {

/// An irregular log is folded at the first size. One that cannot be ends the logging at the second.
constexpr std::size_t kFoldedLogBytes = 4 << 20, kMostLogBytes = 128 << 20;

/// Idle lanes carry on the step between the first two that are active, so that the pattern will
/// also fit when other lanes are.
void measure_pattern(const Footprint& footprint, std::uint32_t shift, LanePattern& pattern) {
  const std::uint32_t first = first_lane(footprint.lanes);
  const auto step_of = [&](std::uint32_t lane) {
    return static_cast<std::int32_t>(footprint.offsets[lane] - footprint.offsets[first]) >> shift;
  };
  write_lanes<std::uint32_t>(&pattern.steps, kAllLanes, step_of);
  if (const LaneMask rest = footprint.lanes & (footprint.lanes - 1); rest != 0) {
    const std::uint32_t second = first_lane(rest);
    const std::uint32_t each = step_of(second) / static_cast<std::int32_t>(second - first);
    for (const std::uint32_t lane : EachLane{~footprint.lanes}) {
      pattern.steps[lane] = each * (lane - first);
    }
  }
  LaneMask repeats = 0;
  // Two whole vectors, which share the middle lane.
  for (std::uint32_t lane = 1; lane <= kWarpSize / 2; ++lane) {
    const auto repeat = [&](std::uint32_t at) {
      return kLaneBits[at] & (pattern.steps[at] == pattern.steps[at - 1] ? kAllLanes : 0);
    };
    repeats |= repeat(lane) | repeat(lane + kWarpSize / 2 - 1);
  }
  pattern.repeats = repeats;
}

std::uint32_t offset_by(const LanePattern& pattern, const Footprint& footprint,
                        std::uint32_t shift) {
  const std::uint32_t lane = first_lane(footprint.lanes);
  return footprint.offsets[lane] - (pattern.steps[lane] << shift);
}

bool fits(const LanePattern& pattern, const Footprint& footprint, std::uint32_t shift) {
  if (std::has_single_bit(footprint.lanes)) return true;
  const std::uint32_t offset = offset_by(pattern, footprint, shift);
  std::uint32_t strays = 0;
  for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
    strays |= kLaneBits[lane] &
              (pattern.place(offset, lane, shift) == footprint.offsets[lane] ? 0 : kAllLanes);
  }
  return (strays & footprint.lanes) == 0;
}

std::uint32_t pattern_for(AccessLog& log, std::uint32_t hint, const Footprint& footprint,
                          std::uint32_t shift) {
  if (footprint.contiguous || std::has_single_bit(footprint.lanes)) return AccessRun::kAdjacent;
  const auto latest = static_cast<std::uint32_t>(log.patterns.size() - 1);
  for (const std::uint32_t known : {hint, AccessRun::kAdjacent, latest}) {
    if (fits(log.patterns[known], footprint, shift)) return known;
  }
  measure_pattern(footprint, shift, log.patterns.emplace_back());
  return latest + 1;
}

}  // namespace

void AccessLogger::begin_launch(LaunchAccesses& accesses, bool proves) {
  if (!cursors_) cursors_ = make_zeroed<Cursor>(kMaxThreadsPerBlock / kWarpSize * kCursorsPerWarp);
  add_in_general_ = vectorised<add_in_general>(FastPaths::on);
  accesses_ = &accesses;
  proves_ = proves;
  // What failed may have left anything behind.
  if (std::exchange(has_failed_, false)) block_claims_ = {};
  block_claims_.claims.clear();
  arrays_.clear();
  arrays_of_block_.clear();
  block_ = UINT64_MAX;
  first_stamp_ = ++stamp_;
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
    has_failed_ = !block_claims_.add_block(array.region->array.address, part.log, array.precedent);
  }
  for (const AccessRun& run : part.log.open_runs()) {
    part.reach[run.kind()].widen(run.reach());
    if (run.is_distant) part.distant.widen(run.reach());
  }
  part.log.close_block(block_);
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
  array.precedent = {};
  first_stamp_ = ++stamp_;
}

void AccessLogger::add_in_general(AccessLogger& logger, Cursor& cursor, AccessRun::Source source,
                                  Epoch phase, const Footprint& footprint) {
  if (cursor.stamp == logger.stamp_ && cursor.source == source &&
      cursor.array->region == footprint.region) {
    AccessLog& log = cursor.array->part.log;
    AccessRun& run = log.runs[cursor.run];
    const LanePattern& pattern = log.patterns[run.pattern];
    if (run.lanes == footprint.lanes && fits(pattern, footprint, source.shift) &&
        extend(run, offset_by(pattern, footprint, source.shift), phase)) {
      cursor.shape = footprint.shape_serial();
      return;
    }
  }
  logger.begin_run(cursor, source, phase, footprint);
}

void AccessLogger::begin_run(Cursor& cursor, AccessRun::Source source, Epoch phase,
                             const Footprint& footprint) {
  const bool is_known = cursor.stamp >= first_stamp_ && cursor.array->region == footprint.region;
  OpenArray& array = is_known ? *cursor.array : open(*footprint.region);
  if (!std::exchange(array.is_in_block, true)) arrays_of_block_.push_back(&array);
  AccessLog& log = array.part.log;
  if (log.bytes() > array.next_look) [[unlikely]]
    make_room(array);
  if (!is_known || cursor.stamp < first_stamp_) cursor = {.array = &array};
  if (!cursor.is_like(source, footprint)) {
    cursor.shape = footprint.shape_serial();
    cursor.source = source;
    cursor.pattern = pattern_for(log, cursor.pattern, footprint, source.shift);
    cursor.to_offset =
        offset_by(log.patterns[cursor.pattern], footprint, source.shift) - footprint.lowest;
  }
  cursor.stamp = stamp_;
  cursor.run = static_cast<std::uint32_t>(log.runs.size());
  // In place: a copy would have to wait for each of these stores.
  AccessRun& run = log.runs.emplace_back();
  run.source = source;
  run.lanes = footprint.lanes;
  run.pattern = cursor.pattern;
  run.count = 1;
  run.offset = footprint.lowest + cursor.to_offset;
  run.phase = phase;
  run.first = {footprint.lowest, footprint.highest + run.bytes()};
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
  first_stamp_ = ++stamp_;
  return parts;
}

}  // namespace workbook::sim
