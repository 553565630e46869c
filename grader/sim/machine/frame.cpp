#include "sim/machine/frame.hpp"

#include <algorithm>

#include "sim/memory/address_map.hpp"

namespace workbook::sim {
namespace {

// A local byte has a tag, and a copy in each lane.
std::uint64_t cost_of_local(const Array& array) {
  return 2 * array.bytes * kWarpSize + sizeof(Region);
}

}  // namespace

Frame::Frame(LaunchState& launch, const Function& function, std::shared_ptr<Frame> caller,
             std::uint32_t return_to)
    : function(function),
      caller(std::move(caller)),
      return_to(return_to),
      depth(this->caller ? this->caller->depth + 1 : 0),
      first_slot(this->caller ? this->caller->first_slot + this->caller->locals.size() : 0),
      undefined(function.rows),
      launch_(launch) {
  launch.reserve(reserved_bytes_, function.rows * sizeof(Row));
  rows.resize(function.rows);
  for (const Array& array : function.locals) add_local(array);
}

Frame::~Frame() { launch_.unreserve(reserved_bytes_, reserved_bytes_); }

void Frame::start(LaneMask lanes) {
  drop_locals_after(function.locals.size());
  // Leftovers would depend on which blocks a thread happened to run.
  const bool wipes = launch_.device.settings.threads != 0;
  for (const auto& local : locals) {
    local->defined.reset();
    if (wipes) std::fill_n(local->data, local->array.bytes * kWarpSize, std::byte{});
  }
  undefined.clear_all();
  for (const UnsetRegister& unset : function.unset_registers) {
    if (wipes) std::fill_n(&rows[unset.operand.row], unset.operand.wide ? 2 : 1, Row{});
    const OriginTag origin =
        launch_.origins.tag_of(Origin::Kind::unset_register, launch_.device.sites, unset.read_at, 0,
                               [&](Origin& o) { o.first.where = launch_.line_of(unset.read_at); });
    undefined.set(unset.operand, lanes, {UINT64_MAX, origin});
  }
}

std::uint64_t Frame::add_local(Array array) {
  launch_.reserve(reserved_bytes_, cost_of_local(array));
  array.address += slot_address(first_slot + locals.size());
  const auto kind = locals.empty() ? Region::Kind::parameters : Region::Kind::variable;
  return locals.emplace_back(std::make_unique<Region>(std::move(array), kind, kWarpSize))
      ->array.address;
}

void Frame::drop_locals_after(std::size_t count) {
  for (; locals.size() > count; locals.pop_back()) {
    launch_.unreserve(reserved_bytes_, cost_of_local(locals.back()->array));
  }
}

// A toolkit's function has no line of the student's, and borrows that of the nearest call with one.
Site Frame::site_through_calls(Site site) const {
  Sites& sites = launch_.device.sites;
  if (sites.line_id(site) != 0) return site;
  for (const Frame* callee = this; callee->caller; callee = callee->caller.get()) {
    const Site call = callee->call_instruction().site;
    if (sites.line_id(call) != 0) return sites.reached_from(site, call);
  }
  return site;
}

Region* Frame::local_at(std::uint64_t address) const {
  const std::uint64_t slot = slot_of(address);
  const Frame* frame = this;
  while (slot < frame->first_slot) frame = frame->caller.get();
  const std::uint64_t index = slot - frame->first_slot;
  return index < frame->locals.size() ? frame->locals[index].get() : nullptr;
}

}  // namespace workbook::sim
