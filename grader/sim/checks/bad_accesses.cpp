#include "sim/checks/bad_accesses.hpp"

#include <fmt/core.h>

#include "sim/memory/element.hpp"

namespace workbook::sim {
namespace {

// Below this, an address is null plus an index.
constexpr std::uint64_t kNearNull = std::uint64_t{1} << 22;

/// An index that is off by a row or a halo first goes wrong in the first block, and not by much.
bool looks_like_overflow(const ArrayElement& element, const ThreadPosition& at) {
  constexpr std::int64_t kFar = -4096, kVeryFar = -(1 << 26);
  const bool in_first_block = (at.block.x | at.block.y | at.block.z) == 0;
  return element.index < (in_first_block ? kVeryFar : kFar);
}

const char* advice_on_bounds(const Region& region, const ArrayElement& element,
                             const ThreadPosition& at, bool wide_access) {
  if (region.kind == Region::Kind::dynamic_shared && element.index >= 0) {
    return "The size of an extern __shared__ array is the third launch argument, in bytes.";
  }
  if (looks_like_overflow(element, at)) {
    return "The index is far below zero. Does a step on the way overflow? An int turns negative "
           "past 2,147,483,647, and a short past 32,767. Convert to a wider type before that step.";
  }
  if (element.index < 0) return "The index is negative. What should the first threads do here?";
  constexpr std::uint64_t kFarPastTheEnd = 1 << 20;
  if (element.index > INT32_MAX &&
      element.index > static_cast<std::int64_t>(element.length + kFarPastTheEnd)) {
    return "An index this large is often a negative number in an unsigned type; threadIdx and "
           "blockIdx are unsigned.";
  }
  if (wide_access) return "A vector access needs all of its elements to be inside the array.";
  if (region.array.space == MemorySpace::shared) {
    return "A shared array belongs to one block: index it by the thread's place in the block, and "
           "make it large enough for any halo.";
  }
  return "";
}

/// For the commonest mistake of all: a spare thread without a guard.
std::string advice_on_spare_threads(const Finding& finding) {
  const std::uint64_t threads = finding.grid.count() * finding.block.count();
  const std::uint64_t own =
      std::uint64_t{finding.thread->block.x} * finding.block.x + finding.thread->thread.x;
  const ArrayElement& element = *finding.element;
  if (threads <= element.length) return "";
  if (threads != std::uint64_t{finding.grid.x} * finding.block.x ||
      own != static_cast<std::uint64_t>(element.index)) {
    return fmt::format(
        "The launch has {} threads, more than {} has elements. Does each thread check that it is "
        "inside the data, along every axis?",
        threads, element.array);
  }
  const auto plural = [](std::uint64_t count) { return count == 1 ? "" : "s"; };
  const std::uint64_t spare = threads - element.length;
  return fmt::format(
      "{} block{} of {} make{} {} thread{} for {} element{}. What should the last {} do?",
      finding.grid.x, plural(finding.grid.x), finding.block.x, finding.grid.x == 1 ? "s" : "",
      threads, plural(threads), element.length, plural(element.length),
      spare == 1 ? "one" : std::to_string(spare));
}

const char* noun_for(const MemoryForm& form) {
  return form.type == AccessType::load    ? "read"
         : form.type == AccessType::store ? "write"
                                          : "atomic update";
}

void describe_out_of_bounds(const MemoryForm& form, const event::BadAccess& fault,
                            Finding& finding) {
  if (fault.is_outside_cluster) {
    finding.message = fmt::format("{} in the shared memory of a block that is not in the cluster",
                                  noun_for(form));
    finding.advice =
        "A rank counts the blocks of one cluster, from 0. Was it launched in clusters?";
    return;
  }
  if (fault.region == nullptr) {
    finding.message = fmt::format("out-of-bounds {}, far outside every {} array", noun_for(form),
                                  form.space == AddressSpace::shared ? "shared" : "local");
    return;
  }
  const Array& array = fault.region->array;
  const bool straddles =
      fault.offset >= 0 && static_cast<std::uint64_t>(fault.offset) < array.bytes;
  const ArrayElement element =
      element_at(array, straddles ? array.bytes : fault.offset, form.element_bytes);
  finding.message = fmt::format("out-of-bounds {} of {}; {} has {} element{}", noun_for(form),
                                format_element(element), element.array, element.length,
                                element.length == 1 ? "" : "s");
  finding.advice =
      advice_on_bounds(*fault.region, element, *finding.thread, straddles && form.elements > 1);
  finding.element = element;
  if (form.mover == Mover::fragment) {
    finding.advice =
        "A warp moves a fragment whole, with no guard for each element. Check where it starts and "
        "the stride of its rows. At a ragged edge, go through a padded tile in shared memory.";
  } else if (form.mover == Mover::bulk) {
    finding.advice =
        array.space == MemorySpace::shared
            ? "The whole box, tile or operand must lie in one shared array."
            : "Check the size of the copy, or the sizes and strides in its tensor map.";
  }
  if (finding.advice.empty() && array.space == MemorySpace::global) {
    finding.advice = advice_on_spare_threads(finding);
  }
}

void describe_invalid_pointer(const MemoryForm& form, const event::BadAccess& fault,
                              Finding& finding) {
  if (fault.region != nullptr) {
    finding.element = element_at(fault.region->array, fault.offset, form.element_bytes);
    finding.message =
        fmt::format(fmt::runtime(fault.region->freed ? "{} of {}, which has been freed"
                                                     : "{} of {}, which is constant"),
                    noun_for(form), format_element(*finding.element));
    if (fault.region->freed)
      finding.advice = "Free memory only after the last launch that uses it.";
  } else if (fault.address < kNearNull) {
    finding.message = fmt::format("{} through a null pointer", noun_for(form));
    finding.advice = "Was the memory allocated, and did the allocation succeed?";
  } else if (in_window(fault.address, kLocalWindow)) {
    finding.message =
        fmt::format("{} of a local variable whose function has returned", noun_for(form));
  } else {
    // Without the address, which differs from run to run when it is the host's.
    finding.message =
        fmt::format("{} through a pointer that is not to device memory", noun_for(form));
    finding.advice =
        "A kernel cannot use a host pointer, such as one from malloc or new, or to a host array. "
        "Use cudaMalloc and cudaMemcpy, or cudaMallocManaged.";
  }
}

void describe_misaligned(const MemoryForm& form, const event::BadAccess& fault, Finding& finding) {
  const std::uint32_t bytes = form.bytes();
  finding.element = element_at(fault.region->array, fault.offset, form.element_bytes);
  finding.message = fmt::format("misaligned {} of {} bytes, at byte {} of {}", noun_for(form),
                                bytes, fault.offset, finding.element->array);
  const bool array_is_aligned = fault.region->array.address % bytes == 0;
  const bool is_view = fault.region->kind == Region::Kind::allocation &&
                       fault.region->array.space == MemorySpace::global;
  finding.advice = fmt::format(
      "An access of {0} bytes needs an address that is a multiple of {0}. {1}", bytes,
      array_is_aligned ? "The array starts at one, so look at the offset before the pointer cast."
      : is_view        ? "This view of a tensor does not start at one. Check its address on the "
                         "host, and take a scalar path or a clone()."
                       : fmt::format("Declare the array with alignas({}).", bytes));
  if (form.mover == Mover::fragment && array_is_aligned) {
    finding.advice = fmt::format(
        "Each row of a fragment must start at a multiple of {0} bytes, so rows must lie a multiple "
        "of {0} bytes apart, with any padding.",
        bytes);
  }
}

}  // namespace

void BadAccesses::on(const event::MemoryFaulted& faulted) {
  for (const auto& [kind, describe] :
       {std::pair{FindingKind::out_of_bounds, &describe_out_of_bounds},
        {FindingKind::invalid_pointer, &describe_invalid_pointer},
        {FindingKind::misaligned, &describe_misaligned}}) {
    const event::BadAccess* first = nullptr;
    LaneMask lanes = 0;
    for (const event::BadAccess& access : faulted.accesses) {
      if (access.kind != kind) continue;
      if (first == nullptr) first = &access;
      lanes |= lane_bit(access.lane);
    }
    if (first == nullptr) continue;
    findings_.add(
        {kind, faulted.by.site()}, faulted.by, lanes,
        [&, describe = describe](Finding& finding) { describe(faulted.form, *first, finding); });
  }
}

void BadAccesses::on(const event::BadFree& freed) {
  findings_.add({FindingKind::invalid_pointer, freed.by.site()}, freed.by, lane_bit(freed.lane),
                [&](Finding& finding) {
                  finding.message =
                      freed.twice ? "free of a block that has been freed already"
                                  : "free of a pointer that malloc in device code did not return";
                });
}

}  // namespace workbook::sim
