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

constexpr const char* kAdviceOnStreams =
    "Launch in at::cuda::getCurrentCUDAStream(). Another stream must first wait for that one, and "
    "then be waited for, with events.";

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

TensorMemory::TensorMemory(runtime::Session& session, TensorDevice& device, const Compiled& program)
    : session_(session),
      device_(device),
      has_compare_and_swap_(std::ranges::any_of(program.modules, [](const ModuleSource& module) {
        return module.ptx.find(".cas.b32") != std::string::npos;
      })) {}

Array TensorMemory::array_with(DevicePointer start, std::uint64_t bytes) const {
  const std::optional<Allocation> found = device_.find(start);
  if (!found || found->freed) {
    throw CallFailure{runtime::cudaErrorInvalidValue,
                      found ? fmt::format("it lies in {}, which has been freed", found->array.name)
                            : "it is on the device, and its data is not",
                      "from_blob makes no copy. Give it the device that its pointer belongs to, "
                      "and clone() it before that memory is freed."};
  }
  const Array& array = found->array;
  const std::uint64_t offset = start - array.address;
  if (offset > array.bytes || bytes > array.bytes - offset) {
    throw CallFailure{
        runtime::cudaErrorInvalidValue,
        fmt::format("it reaches outside {}, which has {} bytes", array.name, array.bytes)};
  }
  return array;
}

DevicePointer TensorMemory::allocate(const pytorch::Allocation& wanted) {
  // PyTorch's atomics on small integers swap the whole word, and so need the rest of it.
  const std::uint32_t unit = has_compare_and_swap_ && wanted.is_integral != 0 ? 4 : 1;
  const std::uint32_t skew = wanted.skew % pytorch::kStorageAlignment, lead = skew % unit;
  const std::uint64_t bytes = (lead + wanted.bytes + unit - 1) / unit * unit;
  const std::string name =
      wanted.argument != 0 ? fmt::format("tensor_{}", wanted.argument) : session_.allocation_name();
  const auto array = device_.allocate_view(bytes, name, wanted.element_bytes, skew - lead);
  if (!array) {
    throw runtime::no_room(fmt::format("there is no room for {} bytes in the simulator's {} MiB",
                                       bytes, session_.request.device_memory_bytes >> 20));
  }
  const DevicePointer start = *array + lead;
  homes_[*array] = {start, wanted.host, wanted.bytes};
  if (bytes != wanted.bytes) {
    device_.set_written(*array, lead, true);
    device_.set_written(start + wanted.bytes, bytes - lead - wanted.bytes, true);
    if (wanted.argument == 0) claim({start, 1, 1, {{wanted.bytes, 1}}});
  }
  return start;
}

void TensorMemory::claim(const Layout& layout) {
  device_.claim(array_with(layout.start, reach_of(layout)), layout);
}

void TensorMemory::release(DevicePointer start) {
  const DevicePointer array = array_with(start, 0).address;
  if (homes_.erase(array) != 0) device_.release(array);
}

StreamOrder TensorMemory::submit(const Transfer& transfer) {
  if (session_.context.unseen_error != runtime::cudaSuccess)
    throw CallFailure{session_.context.unseen_error};
  runtime::Stream& stream = session_.stream(transfer.stream);
  if (session_.captures.takes_work(stream))
    throw runtime::not_supported("PyTorch's own operators cannot be captured in a graph");
  session_.causes.library_calls[session_.call] = "PyTorch, in the current stream,";
  session_.causes.races[session_.call].advice = kAdviceOnStreams;
  return session_.timeline.submit(stream, session_.call);
}

void TensorMemory::report_races(const Array& array) {
  for (Finding& race : device_.take_transfer_findings()) {
    race.message =
        fmt::format("this may still be using {} when PyTorch goes on with it in the current stream",
                    array.name);
    race.advice = kAdviceOnStreams;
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

void TensorMemory::bring_back(runtime::Handle stream) {
  for (const auto& [array, home] : homes_) {
    if (!device_.changed_by(array)) continue;
    download({home.device, home.host, home.bytes, stream});
    device_.forget_changes(array);
  }
}

bool TensorMemory::get_unwritten(const Layout& layout, runtime::Address flags) {
  const std::uint64_t reach = reach_of(layout), size = layout.element_bytes;
  const Array array = array_with(layout.start, reach);
  const std::uint64_t lead = layout.start - array.address;
  Bytes marks;
  for (const UnwrittenRange& range : device_.unwritten(array.address)) {
    const std::uint64_t from = std::max(range.offset, lead);
    const std::uint64_t to = std::min(range.offset + range.bytes, lead + reach);
    if (from >= to) continue;
    marks.resize(reach / size);
    for (std::uint64_t i = (from - lead) / size; i * size < to - lead; ++i) marks[i] = std::byte{1};
  }
  if (!marks.empty()) session_.write_bytes(flags, marks);
  return !marks.empty();
}

void TensorMemory::set_unwritten(const Layout& layout, runtime::Address flags) {
  const std::uint64_t reach = reach_of(layout), size = layout.element_bytes;
  const Array array = array_with(layout.start, reach);
  Bytes marks(reach / size);
  session_.read_later(marks, flags);
  session_.link.flush();
  for (auto next = marks.begin(); next != marks.end();) {
    const auto first = std::find(next, marks.end(), std::byte{1});
    next = std::find(first, marks.end(), std::byte{0});
    if (first != next)
      device_.set_written(layout.start + (first - marks.begin()) * size, (next - first) * size,
                          false);
  }
  // So that the host gets the poison too.
  device_.note_change(array.address, session_.call);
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

  const auto index = static_cast<std::int64_t>(
      (layout.start - array.address + unwritten.first_offset) / layout.element_bytes);
  const std::uint64_t length = array.bytes / layout.element_bytes;
  const std::string fact =
      unwritten.count == 1
          ? fmt::format("{}[{}] was never written", array.name, index)
          : fmt::format("{} of the {} elements of {} were never written, from {}[{}] on",
                        unwritten.count, unwritten.among, array.name, array.name, index);
  const bool is_sure = use == Use::operand || use == Use::only_result;
  Finding finding{
      .kind = FindingKind::uninitialized,
      .severity = is_sure ? Severity::error : Severity::note,
      .where = {kHostCallFile, writer.value_or(device_.last_launch())},
      .message = use == Use::operand
                     ? fmt::format("{} computes with leftovers: {}", operator_name, fact)
                 : use == Use::output_argument ? fact
                                               : "the function returns leftovers: " + fact,
      .advice =
          "A tensor from empty holds leftovers, not zeros. Does the grid cover every element? If "
          "some are meant to stay unused, start from zeros, or take a slice.",
      .element = ArrayElement{array.name, index, length}};
  if (const auto mismatch = device_.type_mismatch(array.name)) finding.advice = *mismatch;
  if (unwritten.cause) {
    finding.where = unwritten.cause->where;
    finding.advice = "A kernel copied unwritten values there: " + unwritten.cause->message + ".";
  }
  if (use == Use::operand) finding.other = std::exchange(finding.where, session_.here());
  session_.report(std::move(finding));
}

}  // namespace workbook::extension
