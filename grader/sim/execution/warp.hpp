// A warp, as instructions see it. They read its state, and change it only through these operations,
// which follow undefined bits, note effects, and announce events to the checks.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/checks/checks.hpp"
#include "sim/execution/issue.hpp"
#include "sim/machine/events.hpp"

namespace workbook::sim {

class Warp {
 public:
  Warp(WarpState& state, Checks& checks)
      : state_(state), checks_(checks), turn_began_(state.launch.executed) {}

  /// Runs until every lane has exited, waits for another warp, or has yielded. False if it was
  /// preempted before that.
  bool run();

  const WarpState& state() const { return state_; }
  const BlockState& block() const { return state_.block; }
  const LaunchState& launch() const { return state_.launch; }
  const Frame& frame() const { return state_.frame(); }

  // Registers.
  std::uint64_t read(Operand operand, std::uint32_t lane) const {
    return lane_value(state_.registers, operand, lane);
  }
  LaneMask read_predicate(Operand operand) const { return state_.registers.predicate(operand); }
  /// Gives each of `lanes` the defined value `value(lane)`.
  template <typename Value>
  void write(Operand to, LaneMask lanes, const Value& value) {
    write_register(state_.registers, to, lanes, value);
    state_.frame().undefined.clear(to, lanes);
  }
  void write_predicate(Operand to, LaneMask lanes, LaneMask value) {
    state_.registers.set_predicate(to, value, lanes);
    state_.frame().undefined.clear(to, lanes);
  }
  /// For a result, just written, that was computed from undefined bits.
  void mark_undefined(Operand to, std::uint32_t lane, OriginTag origin) {
    state_.frame().undefined.set(to, lane_bit(lane), {UINT64_MAX, origin});
  }

  // Memory: load_store.hpp and atomics.cpp. They return what a Handler does. `Space` is generic
  // unless the decoder knows better. `form` is the instruction's, or a constant that differs from
  // it only in its offset.
  template <typename T, AddressSpace Space>
  bool load(const Instruction& instruction, const MemoryForm& form, LaneMask lanes);
  template <typename T, AddressSpace Space>
  bool store(const Instruction& instruction, const MemoryForm& form, LaneMask lanes);
  bool update(const Instruction& instruction, LaneMask lanes);

  /// As GlobalMemory::find, for memory that the hardware reads by itself, such as a descriptor.
  const Region* consult(DevicePointer address) {
    const Region* region = state_.launch.find_region(address);
    if (region != nullptr && !region->freed) checks_.get<Races>().note_dependence(*region);
    return region;
  }

  /// For an instruction that another unit carries out.
  Issue issue(const Instruction& instruction, LaneMask lanes) {
    return {state_, checks_, issuer(instruction), lanes};
  }

  // Synchronisation: barriers.cpp and collectives.cpp. They return what a Handler does.
  void fence(LaneMask lanes, FenceForm form) {
    checks_.announce(event::Fenced{state_, lanes, form});
  }
  /// `threads` is 0 for the whole block, and `votes` are the lanes whose predicate is true.
  bool arrive_at_barrier(const Instruction& instruction, std::uint32_t number,
                         std::uint32_t threads, LaneMask votes);
  bool arrive_at_collective(const Instruction& instruction, LaneMask lanes);
  /// The instruction's handler is called again, for the whole warp: see aligned.hpp.
  bool wait_for_all_lanes() {
    state_.suspend(Split::State::at_aligned);
    return false;
  }

  // Control: warp.cpp and calls.cpp. They return what a Handler does.
  bool jump(const Instruction& instruction, std::uint32_t target);
  /// Sends the `taken` ones of the running lanes to the instruction's target.
  bool branch(const Instruction& instruction, LaneMask taken);
  /// Sends each running lane to the target with its index in `indices`.
  bool branch_by_table(const Instruction& instruction, Operand indices);
  /// Each running lane calls Program::functions[functions[lane]].
  bool call(const Instruction& instruction, const PerLane<std::uint64_t>& functions);
  bool return_from_call();
  bool exit();
  /// Ends the launch, with a finding at this instruction.
  [[noreturn]] void stop(LaunchStatus status, const Instruction& instruction,
                         const Complaint& complaint) const;
  /// A finding at this instruction, after which the launch goes on. `complain()` gives its words.
  template <typename Complain>
  void report(const Instruction& instruction, LaneMask lanes, FindingKind kind, Severity severity,
              const Complain& complain) {
    const Issuer by = issuer(instruction);
    checks_.findings().add({kind, by.site(), 0, severity}, by, lanes, [&](Finding& finding) {
      std::tie(finding.message, finding.advice) = complain();
    });
  }

  // The stack: calls.cpp.
  std::uint64_t grow_stack(const Instruction& instruction, std::uint64_t bytes);
  void shrink_stack(std::size_t arrays);

  // What the driver does for device code: services.cpp.
  std::uint64_t argument(const Instruction& call, std::size_t index, std::uint32_t lane) const;
  void set_result(const Instruction& call, std::uint32_t lane, std::uint64_t value);
  bool is_readable(std::uint64_t address, std::uint32_t bytes) const;
  /// One lane's load of what it prints. Nothing, and a finding, if the address is bad.
  std::optional<std::uint64_t> load_to_print(const Instruction& call, std::uint32_t lane,
                                             std::uint64_t address, std::uint8_t bytes);
  void print(const Instruction& call, std::uint32_t lane, std::string_view text);
  void print_assertion(std::string_view text) { state_.launch.assertion_text += text; }
  /// Counts work that is no instruction against the budget.
  void spend(std::uint64_t instructions) { state_.launch.executed += instructions; }
  /// 0 when the heap is full.
  DevicePointer allocate(std::uint64_t bytes);
  void release(const Instruction& call, std::uint32_t lane, DevicePointer pointer);
  /// Lets `cycles` pass, and returns the time.
  std::uint64_t pass_time(std::uint64_t cycles);
  void sleep(std::uint64_t cycles);
  std::uint64_t launch_number();

 private:
  Issuer issuer(const Instruction& instruction) const {
    return {state_.block, state_.first_thread(), &state_.frame(), instruction};
  }

  /// Whether the warp keeps its turn after this access.
  bool goes_on_after(const MemoryForm& form) {
    if (!form.strong) return true;
    // Otherwise, of all the warps that retry, only one would succeed in each round.
    preempted_ = launch().warp_policy.preempts && state_.polling.retried == nullptr;
    return !preempted_;
  }
  /// A warp that kept its turn to retry, and then went on instead, gives it up before its next
  /// strong write. Otherwise no other would ever enter a section behind a lock that locks nothing.
  bool gives_way_before(const Instruction& instruction, const MemoryForm& form) {
    const Instruction*& retried = state_.polling.retried;
    if (!form.strong || form.observes || retried == nullptr || retried == &instruction)
      return false;
    retried = nullptr;
    preempted_ = launch().warp_policy.preempts;
    if (preempted_) --state_.running.next;
    return preempted_;
  }
  /// True if some lanes have been held back, and the others are to start this access again.
  bool parts_before(const MemoryForm& form) {
    return form.observes && launch().warp_policy.drifts && part_lanes();
  }
  [[gnu::noinline]] bool part_lanes();
  /// Notes what a strong read is about to see, since the warp may be waiting for it to change.
  [[gnu::noinline]] void note_polls(const Issuer& by, const MemoryForm& form,
                                    const Footprint& footprint);

  template <typename T>
  bool update_as(const Instruction& instruction, LaneMask lanes);
  static bool update_word(Warp& warp, const Instruction& instruction, LaneMask lanes);
  /// Makes an atomic update whose result is unused.
  void reduce(const AtomicOperation& operation, const Footprint& footprint, Operand operand);

  void interpret();
  bool choose_split();
  void arrive_at_reconvergence();
  bool leave_reconvergence(bool complete_only);
  /// Has the running lanes meet again at `at` of this frame, after they diverge.
  void plan_reconvergence(std::uint32_t at);
  /// Sends some of the running lanes their own way.
  Split& split_off(LaneMask lanes, std::uint32_t next);
  void check_budget(const Instruction& instruction) {
    if (launch().executed > launch().next_checkpoint) [[unlikely]]
      reach_checkpoint(instruction);
  }
  [[gnu::noinline]] void reach_checkpoint(const Instruction& instruction);  // checkpoints.cpp
  /// At the end of a round of a loop: whether to let others run, since they may be waited for.
  bool should_yield();
  void enter(const Instruction& instruction, Split& split, std::uint64_t function);

  WarpState& state_;
  Checks& checks_;
  const std::uint64_t turn_began_;  // By the launch's count of instructions.
  bool preempted_ = false;
};

}  // namespace workbook::sim
