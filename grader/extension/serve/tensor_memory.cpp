#include "extension/serve/tensor_memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "runtime/server/poison.hpp"

namespace workbook::extension {
namespace {

using pytorch::Use;
using runtime::CallFailure;

struct UnwrittenElements {
  std::uint64_t count = 0, among = 0;
  std::uint64_t first_offset = UINT64_MAX;  ///< In bytes, from the tensor's start.
  std::optional<Finding> cause;
};

/// `ranges` have offsets from the array's start, which is `lead` bytes before the tensor's.
UnwrittenElements unwritten_among(const std::vector<UnwrittenRange>& ranges, const Layout& layout,
                                  std::uint64_t lead) {
  UnwrittenElements found;
  const std::uint64_t size = layout.element_bytes;
  for_each_run(layout, [&](std::uint64_t offset, std::uint64_t bytes) {
    const std::uint64_t start = lead + offset, end = start + bytes;
    found.among += bytes / size;
    std::uint64_t counted = 0;  // Two ranges may lie in one element.
    auto range = std::ranges::partition_point(
        ranges, [&](const UnwrittenRange& each) { return each.offset + each.bytes <= start; });
    for (; range != ranges.end() && range->offset < end; ++range) {
      const std::uint64_t first = (std::max(range->offset, start) - start) / size;
      const std::uint64_t last = (std::min(range->offset + range->bytes, end) - 1 - start) / size;
      found.count += last + 1 - std::max(first, counted);
      counted = last + 1;
      found.first_offset = std::min(found.first_offset, offset + first * size);
      if (!found.cause) found.cause = range->cause;
    }
  });
  return found;
}

}  // namespace

Array TensorMemory::array_with(DevicePointer start, std::uint64_t bytes) const {
  const std::optional<Allocation> found = device_.find(start);
  if (!found || found->freed) {
    throw CallFailure{runtime::cudaErrorInvalidValue,
                      "a tensor on the device must lie in device memory that has not been freed"};
  }
  const Array& array = found->array;
  const std::uint64_t offset = start - array.address;
  if (offset > array.bytes || bytes > array.bytes - offset) {
    throw CallFailure{
        runtime::cudaErrorInvalidValue,
        fmt::format("the tensor reaches outside {}, which has {} bytes", array.name, array.bytes)};
  }
  return array;
}

DevicePointer TensorMemory::allocate(std::uint64_t bytes, std::uint32_t skew,
                                     std::uint32_t element_bytes, std::uint64_t argument) {
  const std::string name =
      argument != 0 ? fmt::format("tensor_{}", argument) : session_.allocation_name();
  const auto start =
      device_.allocate_view(bytes, name, element_bytes, skew % pytorch::kStorageAlignment);
  if (start) return *start;
  throw runtime::no_room(
      fmt::format("there is no room for a tensor of {} bytes in the simulator's {} MiB", bytes,
                  session_.request.device_memory_bytes >> 20));
}

void TensorMemory::claim(const Layout& layout) {
  device_.claim(array_with(layout.start, reach_of(layout)), layout);
}

void TensorMemory::release(DevicePointer array) { device_.release(array_with(array, 0).address); }

StreamOrder TensorMemory::submit(const Transfer& transfer) {
  if (session_.context.unseen_error != runtime::cudaSuccess)
    throw CallFailure{session_.context.unseen_error};
  runtime::Stream& stream = session_.stream(transfer.stream);
  if (session_.captures.takes_work(stream))
    throw runtime::not_supported("PyTorch's own operators cannot be captured in a graph");
  return session_.timeline.submit(stream, session_.call);
}

void TensorMemory::report_races(const Array& array) {
  for (Finding& race : device_.take_transfer_findings()) {
    race.message = fmt::format(
        "PyTorch goes on with {} in the current stream while this may still use it", array.name);
    race.advice =
        "Launch in at::cuda::getCurrentCUDAStream(), or make that stream wait for yours with an "
        "event.";
    session_.report(std::move(race));
  }
}

void TensorMemory::upload(const Transfer& transfer) {
  const Array array = array_with(transfer.device, transfer.bytes);
  const StreamOrder order = submit(transfer);
  session_.link.fetch(transfer.host, transfer.bytes, [&](std::uint64_t offset, auto piece) {
    const DevicePointer to = transfer.device + offset;
    const runtime::Address from = transfer.host + offset;
    device_.upload(to, piece, order);
    for (runtime::ByteRange range : runtime::poisoned_ranges(piece, from)) {
      // A range leaves out the start of its first word, where written bytes may end. None do here.
      if (range.start - from < sizeof runtime::kPoison) range.start = from;
      device_.set_written(to + (range.start - from), range.end - range.start, false);
    }
  });
  session_.link.flush();
  report_races(array);
}

void TensorMemory::download(const Transfer& transfer) {
  const Array array = array_with(transfer.device, transfer.bytes);
  const StreamOrder order = submit(transfer);
  session_.link.store(transfer.host, transfer.bytes, [&](std::uint64_t offset, auto piece) {
    device_.read(piece, transfer.device + offset, order);
  });
  report_races(array);
}

void TensorMemory::bring_back(const Transfer& transfer) {
  if (!device_.changed_by(transfer.device)) return;
  download(transfer);
  device_.forget_changes(transfer.device);
}

void TensorMemory::check_written(const Layout& layout, Use use, const std::string& operator_name) {
  const Array array = array_with(layout.start, reach_of(layout));
  const std::vector<UnwrittenRange> ranges = device_.unwritten(array.address);
  const std::optional<int> writer = device_.changed_by(array.address);
  // One fault has one finding. And a function that launches nothing may only hand out a buffer.
  if (ranges.empty() || has_error(session_.outcome.findings) ||
      (use != Use::operand && device_.last_launch() == 0 && !writer) ||
      (use == Use::output_argument && !writer))
    return;
  const UnwrittenElements unwritten = unwritten_among(ranges, layout, layout.start - array.address);
  if (unwritten.count == 0) return;

  const auto index = static_cast<std::int64_t>(unwritten.first_offset / layout.element_bytes);
  const std::string fact =
      fmt::format("{} of the {} elements of {} {} never written, from {}[{}] on", unwritten.count,
                  unwritten.among, array.name, unwritten.count == 1 ? "was" : "were", array.name,
                  index);
  const bool is_sure = use == Use::operand || use == Use::only_result;
  Finding finding{
      .kind = FindingKind::uninitialized,
      .severity = is_sure ? Severity::error : Severity::note,
      .where = {kHostCallFile, writer.value_or(device_.last_launch())},
      .message = use == Use::operand ? fmt::format("{} computes with leftovers: {}", operator_name, fact)
                 : use == Use::output_argument ? fact
                                               : "the function returns leftovers: " + fact,
      .advice =
          "A tensor from empty holds leftovers, not zeros. Does the grid cover every element? If "
          "some are meant to stay unused, start from zeros, or take a slice.",
      .element = ArrayElement{array.name, index, unwritten.among}};
  if (unwritten.cause) {
    finding.where = unwritten.cause->where;
    finding.advice = "A kernel copied unwritten values there: " + unwritten.cause->message + ".";
  }
  if (use == Use::operand) finding.other = std::exchange(finding.where, session_.here());
  session_.report(std::move(finding));
}

}  // namespace workbook::extension
