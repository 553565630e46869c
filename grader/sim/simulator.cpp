#include "sim/simulator.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <stdexcept>
#include <utility>

#include "ptx/parser.hpp"
#include "sim/checks/race_finding.hpp"
#include "sim/idle_launch.hpp"
#include "sim/loaded_kernels.hpp"

namespace workbook::sim {
namespace {

constexpr Dim3 kNoThreads{0, 0, 0};
// A copy does not say what its elements are; most are of this size.
constexpr std::uint32_t kUsualElementBytes = 4;

class Simulator final : public Device {
 public:
  explicit Simulator(const Limits& limits) : machine_{GlobalMemory(limits.memory_bytes)} {}

  std::optional<DevicePointer> allocate(std::uint64_t bytes, const std::string& name,
                                        std::uint32_t element_bytes) override {
    const Region* region = machine_.memory.allocate(
        {name, MemorySpace::global, 0, bytes, element_bytes}, Region::Kind::allocation);
    if (region == nullptr) return std::nullopt;
    return region->array.address;
  }

  void release(DevicePointer start) override {
    idle_launch_.forget();
    Region& region = range_at(start, 0).region;
    if (region.kind != Region::Kind::variable || !region.shared_with_host)
      return machine_.memory.release(region);
    region.storage = make_zeroed<std::byte>(region.array.bytes);
    std::copy_n(region.data, region.array.bytes, region.storage.get());
    region.data = region.storage.get();
    region.shared_with_host = false;
  }

  std::optional<Allocation> find(DevicePointer address) const override {
    const Region* region = machine_.memory.find(address);
    if (region == nullptr) return std::nullopt;
    return Allocation{region->array, region->freed, region->kind != Region::Kind::allocation};
  }

  void share_with_host(DevicePointer start, std::span<std::byte> storage) override {
    Region& region = range_at(start, 0).region;
    if (storage.size() < region.array.bytes)
      throw std::logic_error("the shared storage is too small");
    // Fresh storage is zeros already, and leaving it untouched leaves it free.
    if (region.kind != Region::Kind::allocation || !region.marks.none_written()) {
      std::memmove(storage.data(), region.data, region.array.bytes);
    }
    region.data = storage.data();
    region.storage.reset();
    region.marks.set(0, region.array.bytes, kWritten);
    region.shared_with_host = true;
    idle_launch_.forget();
  }

  void write(DevicePointer to, std::span<const std::byte> from, const StreamOrder& order) override {
    const Range range = range_at(to, from.size());
    judge(range, AccessClass::write, begin_transfer(order));
    std::copy(from.begin(), from.end(), range.data());
    range.region.marks.set(range.offset, range.bytes, kWritten);
  }

  void read(std::span<std::byte> to, DevicePointer from, const StreamOrder& order) override {
    const Range range = range_at(from, to.size());
    judge(range, AccessClass::read, begin_transfer(order));
    std::copy_n(range.data(), to.size(), to.begin());
  }

  void copy(DevicePointer to, DevicePointer from, std::uint64_t bytes,
            const StreamOrder& order) override {
    const Range target = range_at(to, bytes), source = range_at(from, bytes);
    const Serial serial = begin_transfer(order);
    judge(source, AccessClass::read, serial);
    judge(target, AccessClass::write, serial);
    std::memmove(target.data(), source.data(), bytes);
    if (target.region.shared_with_host) return;
    target.region.marks.copy(target.offset, source.region.marks, source.offset, bytes);
  }

  void fill(DevicePointer to, std::byte value, std::uint64_t bytes,
            const StreamOrder& order) override {
    const Range range = range_at(to, bytes);
    judge(range, AccessClass::write, begin_transfer(order));
    std::fill_n(range.data(), bytes, value);
    range.region.marks.set(range.offset, bytes, kWritten);
  }

  void host_access(DevicePointer address, std::uint64_t bytes, AccessType type,
                   const StreamOrder& order) override {
    machine_.history.begin(order, kNoThreads, kNoThreads, false);
    const Range range = range_at(address, bytes);
    report_races(range, {machine_.history.present().first, range.offset, bytes,
                         type == AccessType::load    ? AccessClass::read
                         : type == AccessType::store ? AccessClass::write
                                                     : AccessClass::atomic_write});
  }

  std::vector<Finding> take_transfer_findings() override {
    return std::exchange(transfer_findings_, {});
  }

  Module load(const ModuleSource& source) override {
    try {
      Module module = modules_.emplace_back(machine_, source).description();
      module.id = modules_.size() - 1;
      return module;
    } catch (const ptx::ParseError& error) {
      return {.findings = {Unsupported{error.what()}.finding()}};
    } catch (const Unsupported& unsupported) {
      return {.findings = {unsupported.finding()}};
    }
  }

  LaunchResult launch(const Launch& launch) override {
    if (std::optional<LaunchResult> same = idle_launch_.repeat(launch)) return std::move(*same);
    LaunchResult result = modules_.at(launch.module).launch(launch);
    idle_launch_.consider(launch, result);
    return result;
  }

  std::vector<UnwrittenRange> unwritten(DevicePointer start) override {
    const Region& region = range_at(start, 0).region;
    std::vector<UnwrittenRange> ranges;
    for (std::uint64_t offset = 0; !region.marks.all_written() && offset < region.array.bytes;) {
      const Mark mark = region.marks.at(offset);
      const std::uint64_t bytes = region.marks.run_length(offset);
      if (mark != kWritten) ranges.push_back({offset, bytes, cause_of(mark)});
      offset += bytes;
    }
    return ranges;
  }

 private:
  struct Range {
    Region& region;
    std::uint64_t offset, bytes;

    std::byte* data() const { return region.data + offset; }
  };

  Range range_at(DevicePointer address, std::uint64_t bytes) const {
    Region* region = machine_.memory.find(address);
    const std::uint64_t offset = region != nullptr ? address - region->array.address : 0;
    if (region == nullptr || region->freed || offset > region->array.bytes ||
        bytes > region->array.bytes - offset) {
      throw std::logic_error("a range of device memory lies outside every allocation");
    }
    return {*region, offset, bytes};
  }

  Serial begin_transfer(const StreamOrder& order) {
    machine_.history.begin(order, kNoThreads, kNoThreads);
    return machine_.history.next_block();
  }

  void judge(const Range& range, AccessClass type, Serial serial) {
    const Transfer transfer{serial, range.offset, range.bytes, type};
    report_races(range, transfer);
    remember_transfer(range.region.shadow, transfer);
  }

  void report_races(const Range& range, const Transfer& transfer) {
    if (const auto race = race_of_transfer(range.region.shadow, machine_.history, transfer)) {
      add_finding(transfer_findings_, race_finding(*race, range.region.array, kUsualElementBytes,
                                                   machine_.sites, machine_.history));
    }
  }

  std::optional<Finding> cause_of(Mark mark) {
    if (mark == kNeverWritten) return std::nullopt;
    const Origins::Origin& origin = machine_.origins[mark];
    Finding cause = origin.finding;
    cause.other = machine_.sites.line_of(origin.stored_at);
    return cause;
  }

  Machine machine_;
  IdleLaunch idle_launch_{machine_};
  std::deque<LoadedKernels> modules_;
  std::vector<Finding> transfer_findings_;
};

}  // namespace

std::unique_ptr<Device> make_simulator(const Limits& limits) {
  return std::make_unique<Simulator>(limits);
}

}  // namespace workbook::sim
