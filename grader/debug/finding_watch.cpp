#include "debug/finding_watch.hpp"

#include <algorithm>
#include <tuple>

#include "ptx/register_use.hpp"

namespace workbook::debug {
namespace {

bool reads_unset_register(const DebugModule& module, const StoppedWarp& warp, std::uint32_t lane) {
  const ptx::Instruction& instruction =
      module.ptx().functions[warp.place.function].instructions[warp.place.instruction];
  bool unset = false;
  ptx::for_each_register_read(instruction, [&](std::uint32_t reg) {
    unset |= (warp.read_register(warp.depth, reg).defined >> lane & 1) == 0;
  });
  return unset && instruction.opcode != "mov";
}

std::int64_t rounded_down(std::int64_t offset, std::int64_t size) {
  return offset / size - (offset % size < 0 ? 1 : 0);
}

}  // namespace

bool is_same_event(const Finding& a, const Finding& b) {
  if (a.kind != b.kind || a.severity != b.severity || a.where != b.where || a.thread != b.thread ||
      a.other_thread != b.other_thread) {
    return false;
  }
  if (!a.element || !b.element) return a.element.has_value() == b.element.has_value();
  return std::tie(a.element->array, a.element->index, a.element->length) ==
         std::tie(b.element->array, b.element->index, b.element->length);
}

bool is_about_a_store(const Finding& finding) {
  return finding.kind == FindingKind::wrong_output || finding.kind == FindingKind::rule;
}

bool can_be_watched(const Finding& finding) {
  return finding.severity == Severity::error && finding.thread && finding.where.line != 0 &&
         finding.where.file != kHostCallFile && lies_in(finding.thread->block, finding.grid) &&
         lies_in(finding.thread->thread, finding.block) &&
         (finding.element || !is_about_a_store(finding)) &&
         finding.kind != FindingKind::unsupported &&
         (finding.kind != FindingKind::timeout || finding.message.starts_with("deadlock"));
}

FindingWatch::FindingWatch(const DebugModule& module, const Finding& finding,
                           std::uint32_t element_bytes)
    : finding(finding),
      thread(finding.thread.value_or(ThreadPosition{}), finding.grid, finding.block),
      module_(module),
      element_bytes_(element_bytes) {}

std::uint64_t FindingWatch::look(const StoppedWarp& warp, const WarpVariables& variables,
                                 Provenance& provenance) {
  const std::optional<CallPlace> place = variables.own_place(warp, thread.lane());
  is_seen = place.has_value();
  if (place) values = variables.values(warp, *place, thread.lane());
  mark_of_address = provenance.of_address(warp, thread.lane());
  if (trace != nullptr) {
    trace->finding_step.reset();
    if (!trace->steps.empty() && trace->ending != ThreadTrace::Ending::step_limit)
      trace->finding_step = trace->steps.size() - 1;
  }
  return values.size();
}

std::uint64_t FindingWatch::step(const StoppedWarp& warp, const WarpVariables& variables,
                                 Provenance& provenance) {
  if (is_confirmed || finding.element || *warp.where != finding.where) return 0;
  if (finding.kind == FindingKind::uninitialized && finding.message.starts_with("a variable")) {
    // The -G build would report it at an earlier copy, so the read itself is the proof.
    is_confirmed = reads_unset_register(module_, warp, thread.lane());
    if (!is_confirmed) return 0;
  }
  return look(warp, variables, provenance);
}

std::uint64_t FindingWatch::accessed(const StoppedWarp& warp, const WarpAccess& access,
                                     const WarpVariables& variables, Provenance& provenance) {
  if (is_confirmed || !finding.element || access.where != finding.where) return 0;
  const ArrayElement& element = *finding.element;
  const Array& array = access.array;
  if ((array.name.empty() ? "array" : array.name) != element.array) return 0;
  if (is_about_a_store(finding) && access.type == AccessType::load) return 0;
  std::int64_t size = element_bytes_ != 0 ? element_bytes_ : array.element_bytes;
  if (size == 0 && element.length != 0)
    size = static_cast<std::int64_t>(array.bytes / element.length);
  if (size == 0) size = std::max(1U, access.element_bytes);
  const std::int64_t offset = access.offsets[thread.lane()];
  if (element.index < rounded_down(offset, size) ||
      element.index > rounded_down(offset + access.bytes - 1, size)) {
    return 0;
  }
  element_address = warp.address_of(array) + element.index * size;
  if (finding.kind == FindingKind::uninitialized) {
    // The read itself is the proof. What becomes of the value may only be judged after the launch.
    Bytes bytes(access.bytes);
    is_confirmed = access.type == AccessType::load &&
                   !warp.read(bytes, warp.address_of(array) + offset, thread.lane());
    // An atomic has written it by now, so there the checks must say so.
    if (!is_confirmed && access.type != AccessType::atomic) return 0;
  }
  return look(warp, variables, provenance);
}

void FindingWatch::found(const Finding& other) {
  if (is_seen && is_same_event(finding, other)) is_confirmed = true;
}

}  // namespace workbook::debug
