#include "sim/execution/frame.hpp"

#include "sim/checks/unwritten.hpp"
#include "sim/execution/launch_run.hpp"

namespace workbook::sim {
namespace {

// A local byte has a mark, and a copy in each lane.
std::uint64_t cost_of_local(const Array& array) {
  return 2 * array.bytes * kWarpSize + sizeof(Region);
}

}  // namespace

Frame::Frame(LaunchRun& run, const Function& function, std::shared_ptr<Frame> caller,
             std::uint32_t return_to)
    : function(function),
      caller(std::move(caller)),
      return_to(return_to),
      depth(this->caller ? this->caller->depth + 1 : 0),
      first_slot(this->caller ? this->caller->first_slot + this->caller->locals.size() : 0),
      marks(function.rows),
      run_(run) {
  run.hold(held_bytes_, function.rows * sizeof(Row));
  rows.resize(function.rows);
  for (const Array& array : function.locals) add_local(array);
}

Frame::~Frame() { run_.let_go(held_bytes_, held_bytes_); }

void Frame::start(LaneMask lanes) {
  drop_locals_after(function.locals.size());
  for (const auto& local : locals) local->marks.reset();
  marks.clear_all();
  for (const UnsetRegister& unset : function.unset_registers) {
    marks.set(unset.operand, lanes, {UINT64_MAX, mark_of_unset_register(run_, unset.line)});
  }
}

std::uint64_t Frame::add_local(Array array) {
  run_.hold(held_bytes_, cost_of_local(array));
  array.address += slot_address(first_slot + locals.size());
  const auto kind = locals.empty() ? Region::Kind::parameters : Region::Kind::variable;
  return locals.emplace_back(std::make_unique<Region>(std::move(array), kind, kWarpSize))
      ->array.address;
}

void Frame::drop_locals_after(std::size_t count) {
  for (; locals.size() > count; locals.pop_back()) {
    run_.let_go(held_bytes_, cost_of_local(locals.back()->array));
  }
}

Region* Frame::local_at(std::uint64_t address) const {
  const std::uint64_t slot = slot_of(address);
  const Frame* frame = this;
  while (slot < frame->first_slot) frame = frame->caller.get();
  const std::uint64_t index = slot - frame->first_slot;
  return index < frame->locals.size() ? frame->locals[index].get() : nullptr;
}

}  // namespace workbook::sim
