#include "sim/checks/debugging.hpp"

#include <algorithm>
#include <cstring>

namespace workbook::sim {
namespace {

DevicePointer generic_address(const Array& array) {
  return array.address + (array.space == MemorySpace::shared  ? kSharedWindow
                          : array.space == MemorySpace::local ? kLocalWindow
                                                              : 0);
}

class WarpInspector final : public StoppedWarp {
 public:
  WarpInspector(const Issuer& by, LaneMask lanes)
      : block_(by.block), frame_(*by.frame), sites_(by.block.launch.device.sites) {
    who = {block_.flat, by.first_thread, lanes};
    place = place_at(by.instruction);
    depth = frame_.depth;
    where = &sites_.line_of(by.site());
  }

  CodePlace place_of(std::uint32_t call) const override {
    return call >= depth ? place : place_at(frame_of(call + 1).call_instruction());
  }

  LaneWords read_register(std::uint32_t call, std::uint32_t reg) const override {
    const Frame& frame = frame_of(call);
    LaneWords words;
    if (reg >= frame.function.registers.size()) return words;
    const Operand operand = frame.function.registers[reg];
    const Word* row = frame.rows[operand.row].words;
    if (operand.wide) {
      std::memcpy(words.bits.data(), row, sizeof words.bits);
    } else {
      for (std::uint32_t lane = 0; lane < kWarpSize; ++lane)
        words.bits[lane] = operand.bits == 1 ? row[0] >> lane & 1 : row[lane];
    }
    words.defined = kAllLanes;
    for (const std::uint32_t lane : EachLane{frame.undefined.lanes(operand)}) {
      if (frame.undefined.at(operand, lane)) words.defined &= ~lane_bit(lane);
    }
    return words;
  }

  // The depot may have been cut into several arrays, each of which keeps its offset in its slot.
  DevicePointer local_address(std::uint32_t call, std::uint64_t offset) const override {
    const Frame& frame = frame_of(call);
    for (std::size_t i = 1; i < frame.function.locals.size(); ++i) {
      const Array& piece = frame.function.locals[i];
      if (offset - piece.address < piece.bytes)
        return generic_address(frame.locals[i]->array) + offset - piece.address;
    }
    return 0;
  }

  DevicePointer variable_address(std::uint32_t variable) const override {
    const std::vector<DevicePointer>& addresses = block_.launch.program.variable_addresses;
    const DevicePointer address = variable < addresses.size() ? addresses[variable] : 0;
    return address != 0 && address < kFirstAddress ? kSharedWindow + address : address;
  }

  DevicePointer address_of(const Array& array) const override { return generic_address(array); }

  std::optional<PointedPlace> find(DevicePointer address) const override {
    const Region* region = region_at(address);
    if (region == nullptr) return std::nullopt;
    const auto offset = static_cast<std::int64_t>(address - generic_address(region->array));
    return PointedPlace{region->array, offset, region->freed};
  }

  bool read(std::span<std::byte> to, DevicePointer from, std::uint32_t lane) const override {
    const Region* region = region_at(from);
    if (region == nullptr || region->freed) return false;
    const Array& array = region->array;
    std::uint64_t offset = from - generic_address(array);
    if (offset > array.bytes || to.size() > array.bytes - offset) return false;
    if (array.space == MemorySpace::local) offset += lane * array.bytes;
    for (std::size_t i = 0; i < to.size(); ++i) {
      if (region->defined.at(offset + i) != kDefined) return false;
    }
    std::copy_n(region->data + offset, to.size(), to.begin());
    return true;
  }

 private:
  CodePlace place_at(const Instruction& instruction) const {
    return {sites_[instruction.site].function, sites_[instruction.site].instruction};
  }

  const Frame& frame_of(std::uint32_t call) const {
    const Frame* frame = &frame_;
    while (frame->depth > call) frame = frame->caller.get();
    return *frame;
  }

  const Region* region_at(DevicePointer address) const {
    if (in_window(address, kLocalWindow)) return frame_.local_at(address - kLocalWindow);
    if (!in_window(address, kSharedWindow)) return block_.launch.device.memory.find(address);
    const std::uint64_t slot = slot_of(static_cast<std::uint32_t>(address));
    return slot < block_.shared.size() ? &block_.shared[slot] : nullptr;
  }

  const BlockState& block_;
  const Frame& frame_;
  const Sites& sites_;
};

void show_to_debugger(Debugger& debugger, const Issuer& by, const MemoryForm& form,
                      const Region& region, LaneMask lanes, const PerLane<std::int64_t>& offsets) {
  if (by.frame == nullptr || region.kind == Region::Kind::parameters) return;
  const WarpInspector warp(by, lanes);
  debugger.accessed(warp, {region.array, form.type, *warp.where, by.block.flat, by.first_thread,
                           lanes, form.bytes(), form.element_bytes, offsets});
}

}  // namespace

void Debugging::on(const event::LaunchStarted& started) {
  debugger_ = started.launch.request.debugger;
  findings_told_ = 0;
  started.watch_steps |= debugger_ != nullptr;
}

void Debugging::tell_findings() {
  const std::vector<Finding>& findings = findings_.so_far();
  while (findings_told_ < findings.size()) debugger_->found(findings[findings_told_++]);
}

void Debugging::on(const event::Step& step) {
  if (debugger_ == nullptr) return;
  // One PTX instruction may decode into several, and the debugger stops before the first.
  const Instruction* instruction = &step.by.instruction;
  if (instruction != step.by.frame->function.code.data() &&
      instruction[-1].site == instruction->site) {
    return;
  }
  tell_findings();
  if (!debugger_->step(WarpInspector(step.by, step.lanes)))
    throw LaunchStopped{LaunchStatus::timed_out};
}

void Debugging::show(const Issuer& by, const MemoryForm& form, const Footprint& footprint) const {
  const Array& array = footprint.region->array;
  const std::uint64_t stride = array.space == MemorySpace::local ? array.bytes : 0;
  PerLane<std::int64_t> offsets;
  for (std::uint32_t lane = 0; lane < kWarpSize; ++lane)
    offsets[lane] = static_cast<std::int64_t>(footprint.offsets[lane] - lane * stride);
  show_to_debugger(*debugger_, by, form, *footprint.region, footprint.lanes, offsets);
}

void Debugging::on(const event::MemoryFaulted& faulted) const {
  if (debugger_ == nullptr) return;
  for (const event::BadAccess& access : faulted.accesses) {
    if (access.region == nullptr) continue;
    PerLane<std::int64_t> offsets{};
    offsets[access.lane] = access.offset;
    show_to_debugger(*debugger_, faulted.by, faulted.form, *access.region, lane_bit(access.lane),
                     offsets);
  }
}

void Debugging::on(const event::UndefinedUsed& used) const {
  using Use = event::UndefinedUsed::Use;
  if (debugger_ != nullptr && used.use != Use::printed)
    debugger_->used_unwritten(used.use != Use::stored_result);
}

void Debugging::show(const event::BarrierReleased& released) {
  tell_findings();
  for_each_barrier_waiter(released.block, [&](const WarpState& warp, const Split& split) {
    if (split.barrier == released.number)
      debugger_->passed_barrier(WarpInspector(issuer_of(warp, split), split.lanes));
  });
}

}  // namespace workbook::sim
