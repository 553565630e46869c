#include "sim/execution/speculative_pass.hpp"

#include <algorithm>
#include <functional>
#include <system_error>
#include <thread>
#include <utility>

#include "sim/execution/batch_queue.hpp"
#include "sim/execution/checkpoints.hpp"
#include "sim/execution/scheduler.hpp"
#include "sim/program/unsupported.hpp"

namespace workbook::sim {
namespace {

/// One thread's part in the pass.
class Worker final : public Speculation {
 public:
  /// The first worker says what block 0 has cost so far, and whether it has ended.
  using Pilot = std::function<void(std::uint64_t instructions, bool ended)>;

  Worker(const LaunchState& whole, BatchQueue& queue, UndoLog& undo,
         SpeculationTools::OfThread& tools, LaunchAccesses& accesses, Pilot pilot = {})
      : Speculation(undo),
        whole_(whole),
        queue_(queue),
        checks_(tools.checks),
        logger_(tools.logger),
        pilot_(std::move(pilot)),
        launch_(whole, *this, origins_),
        scheduler_(launch_, checks_) {
    logger_.begin_launch(accesses, true);
    checks_.get<Races>().log_to(&logger_);
    checks_.announce(event::LaunchStarted{launch_, launch_.steps_are_watched});
  }

  void run() {
    while (std::optional<Batch> next = queue_.take()) {
      batch_ = std::move(*next);
      batch_.updates.reserve(most_deferred_);
      const bool is_whole = run_blocks();
      most_deferred_ = std::max(most_deferred_, batch_.updates.size());
      gather();
      if (logger_.has_failed()) queue_.fail();
      const std::uint64_t executed = batch_.executed;
      queue_.hand_in(std::move(batch_), logger_.claims());
      if (!is_whole) return;
      if (pilot_) pilot_(executed, true);
    }
  }

  void await_turn() override {
    if (has_turn_) return;
    queue_.await_turn(batch_);
    has_turn_ = true;
    launch_.changed_memory |= batch_.updates.make();
  }

  void reduce_in_turn(std::byte* data, const AtomicOperation& operation,
                      const AtomicUpdates& updates) override {
    constexpr std::size_t kMostDeferredUpdates = 1 << 18;
    if (!queue_.has_turn(batch_) && batch_.updates.size() < kMostDeferredUpdates) {
      return batch_.updates.add(data, operation, updates);
    }
    await_turn();
    launch_.changed_memory |= operation.reduce(data, updates);
  }

  void checkpoint() override {
    if (logger_.has_failed()) throw SpeculationFailed{};
    if (queue_.is_closed()) throw BatchCancelled{};
    if (launch_.executed == 0) return;
    if (pilot_ && batch_.first_block == 0) pilot_(launch_.executed, false);
    if (queue_.has_turn(batch_)) report_progress(launch_, checks_.findings(), block_);
  }

 private:
  /// False if they did not all end.
  bool run_blocks() {
    has_turn_ = false;
    origins_ = whole_.origins;
    launch_.executed = launch_.next_checkpoint = 0;
    try {
      for (block_ = batch_.first_block; block_ < batch_.end_block; ++block_) {
        scheduler_.run_alone(block_);
      }
      return true;
    } catch (const LaunchStopped& stopped) {
      batch_.stopped = stopped;
      // After any other ending the program may go on, and see what later blocks have written.
      if (stopped.status != LaunchStatus::timed_out &&
          stopped.status != LaunchStatus::interrupted) {
        queue_.fail();
      }
    } catch (const BatchCancelled&) {
      batch_.stopped = LaunchStopped{LaunchStatus::interrupted};
    } catch (const SpeculationFailed&) {
      queue_.fail();
    } catch (const Unsupported&) {
      queue_.fail();
    }
    return false;
  }

  void gather() {
    batch_.executed = launch_.executed;
    batch_.changed_memory = launch_.changed_memory;
    batch_.accesses = logger_.take_parts();
    batch_.findings = checks_.findings().take();
    checks_.announce(event::LaunchEnded{launch_, batch_.result});
    batch_.result.printed = std::exchange(launch_.printed, {});
  }

  const LaunchState& whole_;
  BatchQueue& queue_;
  Checks& checks_;
  AccessLogger& logger_;
  const Pilot pilot_;
  Origins origins_;  // Afresh for each batch, so that it does not matter which others came first.
  LaunchState launch_;
  Scheduler scheduler_;
  Batch batch_;
  std::uint64_t block_ = 0;
  std::size_t most_deferred_ = 0;
  bool has_turn_ = false;
};

}  // namespace

std::optional<SpeculativeOutcome> run_speculatively(LaunchState& launch, Checks& checks,
                                                    SpeculationTools& tools,
                                                    LaunchAccesses& accesses) {
  const std::uint64_t blocks = launch.request.grid.count();
  const std::uint64_t threads = std::min<std::uint64_t>(launch.device.settings.threads, blocks);
  tools.threads.resize(launch.device.settings.threads);
  BatchQueue queue(launch, checks, tools.claims, accesses);
  const auto work = [&](std::size_t thread, const Worker::Pilot& pilot) {
    try {
      auto& own = tools.threads[thread];
      if (!own) own = std::make_unique<SpeculationTools::OfThread>();
      Worker(launch, queue, tools.undo, *own, accesses, pilot).run();
    } catch (...) {
      queue.fail(std::current_exception());
    }
  };

  std::vector<std::jthread> others;
  bool is_sized = false, has_called = false;
  std::uint64_t expected = 0;
  // Other threads are called only for a launch that is worth their start.
  work(0, [&](std::uint64_t instructions, bool ended) {
    constexpr std::uint64_t kWorthThreads = 1 << 15;
    if (!ended && launch.request.profiler != nullptr) return;
    if (!std::exchange(is_sized, true)) {
      queue.size_batches(instructions);
      expected = instructions * (std::min(blocks, kWorthThreads) - 1);
    }
    expected += instructions;
    if (has_called || expected < kWorthThreads) return;
    has_called = true;
    launch.device.sites.pin();
    try {
      while (others.size() + 1 < threads) others.emplace_back(work, others.size() + 1, nullptr);
    } catch (const std::system_error&) {
      // Those that could be started will do.
    }
  });
  others.clear();

  std::optional<SpeculativeOutcome> outcome;
  try {
    outcome = queue.conclude();
  } catch (...) {
    tools.undo.undo();
    throw;
  }
  outcome ? tools.undo.keep() : tools.undo.undo();
  return outcome;
}

}  // namespace workbook::sim
