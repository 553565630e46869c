#include "sim/execution/batch_queue.hpp"

#include <algorithm>

#include "sim/execution/checkpoints.hpp"

namespace workbook::sim {

BatchQueue::BatchQueue(LaunchState& launch, Checks& checks, ByteClaims& claims,
                       LaunchAccesses& accesses)
    : launch_(launch),
      checks_(checks),
      accesses_(accesses),
      blocks_(launch.request.grid.count()),
      claims_(claims) {
  claims_.clear();
}

// The size must not depend on the number of threads, or results might.
void BatchQueue::size_batches(std::uint64_t instructions_of_a_block) {
  // The first block may be far cheaper than the rest, so there are many batches in any case.
  constexpr std::uint64_t kLeastInstructions = 1 << 12, kLeastBatches = 256;
  const std::uint64_t each = std::max<std::uint64_t>(instructions_of_a_block, 1);
  const std::lock_guard lock(mutex_);
  batch_blocks_ = std::max({std::min(kInstructionsPerCheckpoint / each, blocks_ / kLeastBatches),
                            kLeastInstructions / each, std::uint64_t{1}});
}

std::optional<Batch> BatchQueue::take() {
  constexpr std::size_t kMostWaitingForEachThread = 4;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] {
    return is_closed_ ||
           waiting_.size() < kMostWaitingForEachThread * launch_.device.settings.threads;
  });
  if (is_closed_ || next_to_take_ == blocks_) return std::nullopt;
  const std::uint64_t first = next_to_take_;
  next_to_take_ += std::min(batch_blocks_, blocks_ - first);
  return Batch{first, next_to_take_};
}

void BatchQueue::await_turn(const Batch& batch) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return is_closed_ || has_turn(batch); });
  if (is_closed_) throw BatchCancelled{};
}

void BatchQueue::close() {
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  changed_.notify_all();
}

void BatchQueue::fail(std::exception_ptr error) {
  const std::lock_guard lock(mutex_);
  is_closed_ = has_failed_ = true;
  if (!error_) error_ = std::move(error);
  changed_.notify_all();
}

void BatchQueue::hand_in(Batch batch, ByteClaims& claims) {
  std::unique_lock claiming(claims_mutex_);
  if (claims_.absorb(claims)) fail();
  claiming.unlock();

  std::unique_lock lock(mutex_);
  waiting_.emplace(batch.first_block, std::move(batch));
  // Whoever takes the next batch out has the turn, until it moves on.
  while (!is_closed_ && waiting_.contains(next_to_commit_)) {
    auto next = waiting_.extract(next_to_commit_);
    lock.unlock();
    commit(next.mapped());
    lock.lock();
    if (!is_closed_) next_to_commit_ = next.mapped().end_block;
    changed_.notify_all();
  }
}

bool BatchQueue::add_accesses(Batch& batch) {
  bool is_clean = true;
  for (AccessLogger::ArrayPart& array : batch.accesses) {
    is_clean &= !checks_.get<Races>().may_race_with_earlier_work(*array.region, array.part.reach);
    array.whole->add(std::move(array.part));
    is_clean &= !array.whole->mixes_atomics();
  }
  return is_clean;
}

void BatchQueue::commit(Batch& batch) {
  launch_.changed_memory |= batch.updates.make() || batch.changed_memory;
  launch_.executed += batch.executed;
  // Only the first batch knows where the whole launch's budget runs out.
  if (!add_accesses(batch) || (launch_.executed > launch_.budget && batch.first_block != 0)) {
    return fail();
  }
  add_result(outcome_.result, std::move(batch.result));
  checks_.findings().absorb(std::move(batch.findings));
  report_progress(launch_, checks_.findings(), batch.stopped ? batch.first_block : batch.end_block);
  outcome_.stopped = batch.stopped ? batch.stopped : too_many_errors(launch_, checks_.findings());
  if (outcome_.stopped) close();
}

std::optional<SpeculativeOutcome> BatchQueue::conclude() {
  if (error_) std::rethrow_exception(error_);
  // There is no time to run it again.
  if (outcome_.stopped && outcome_.stopped->status == LaunchStatus::interrupted) return outcome_;
  if (has_failed_) return std::nullopt;
  // Blocks after the one that stopped the launch must not have swayed it.
  for (auto& [first_block, batch] : waiting_) {
    if (!add_accesses(batch)) return std::nullopt;
  }
  for (const auto& [address, array] : accesses_.arrays) {
    if (array->may_read_writes(claims_)) return std::nullopt;
  }
  return std::move(outcome_);
}

}  // namespace workbook::sim
