#include "sim/instructions/memory_access.hpp"

namespace workbook::sim {
namespace {

AddressSpace take_address_space(Decoder& decoder) {
  if (decoder.take_one_of({"global", "const"})) return AddressSpace::global;
  if (decoder.take_one_of({"shared", "shared::cta"})) return AddressSpace::shared;
  if (decoder.take("local")) return AddressSpace::local;
  if (decoder.take_one_of({"param", "param::entry", "param::func"})) return AddressSpace::parameter;
  return AddressSpace::generic;
}

void skip_cache_hints(Decoder& decoder) {
  while (decoder.take_one_of({"weak", "nc", "ca", "cg", "cs", "lu", "wb", "wt", "L1::evict_normal",
                              "L1::evict_unchanged", "L1::evict_first", "L1::evict_last",
                              "L1::no_allocate", "L2::64B", "L2::128B", "L2::256B"})) {
  }
}

}  // namespace

MemoryForm take_memory_form(Decoder& decoder, AccessType type, const ptx::Operand& address) {
  MemoryForm form{.space = take_address_space(decoder), .type = type};
  skip_cache_hints(decoder);
  form.is_volatile = decoder.take_one_of({"volatile", "cv", "mmio"}).has_value();
  form.releases = decoder.take_one_of({"release", "acq_rel"}).has_value();
  const bool ordered = decoder.take_one_of({"relaxed", "acquire"}).has_value() || form.releases;
  if (decoder.take_one_of({"cta", "gpu", "sys"}) == 0) form.scope = Scope::block;
  if (form.releases) decoder.builder().program().barriers_only = false;

  const bool atomic = form.is_volatile || ordered || type == AccessType::atomic;
  if (type == AccessType::load) {
    form.race_class = atomic ? AccessClass::atomic_read : AccessClass::read;
    form.observes = atomic;
  } else {
    form.race_class = atomic ? AccessClass::atomic_write : AccessClass::write;
  }

  if (address.kind != ptx::Operand::Kind::address || address.members.size() != 1) decoder.refuse();
  const ptx::Operand& base = address.members[0];
  const bool shared = form.space == AddressSpace::shared;
  form.address = decoder.value_of_any_width(base, shared ? ptx::Type::u32 : ptx::Type::u64);
  form.offset = decoder.frame().offset_from(base, address.value);
  if (form.space == AddressSpace::generic && base.kind == ptx::Operand::Kind::variable &&
      decoder.builder().module().ptx.variables[base.index].space == ptx::Space::shared) {
    form.offset += kSharedWindow;
  }
  if (form.space == AddressSpace::generic && base.kind == ptx::Operand::Kind::frame) {
    form.space = AddressSpace::parameter;
  }
  return form;
}

void observe_footprint(Warp& warp, const Instruction& instruction, const Footprint& footprint) {
  PerLane<std::int64_t> offsets;
  std::copy(footprint.offsets.begin(), footprint.offsets.end(), offsets.begin());
  show_observer(warp, instruction, footprint.region->array, footprint.lanes, offsets);
}

void order_through(Warp& warp, const MemoryForm& form, const Footprint& footprint, bool writing) {
  if (warp.run.program.barriers_only) return;
  const Array& array = footprint.region->array;
  if (array.space != MemorySpace::global && array.space != MemorySpace::shared) return;
  BlockOrder& order = warp.block.order;
  const Scope scope = array.space == MemorySpace::shared ? Scope::block : form.scope;
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    const std::uint32_t thread = warp.first_thread() + lane;
    const std::uint64_t address = array.address + footprint.offsets[lane];
    if (form.observes) order.atomic_read(thread, address);
    if (writing && form.releases) order.release(thread, address, scope);
    if (writing && !form.releases) order.atomic_write(thread, address, scope);
  }
  warp.run.check_ordering_footprint();
}

}  // namespace workbook::sim
