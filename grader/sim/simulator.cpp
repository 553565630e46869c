#include "sim/simulator.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <stdexcept>
#include <utility>

#include "ptx/parser.hpp"
#include "sim/idle_launch.hpp"
#include "sim/loaded_module.hpp"
#include "storage/environment.hpp"

namespace workbook::sim {
namespace {

class Simulator final : public Device {
 public:
  Simulator(const Limits& limits, FastPaths fast_paths, std::shared_ptr<MemoryBudget> budget)
      : device_{GlobalMemory(limits.memory_bytes, std::move(budget)), fast_paths} {}

  std::optional<DevicePointer> allocate(std::uint64_t bytes, const std::string& name,
                                        std::uint32_t element_bytes) override {
    const Region* region = device_.memory.allocate(
        {name, MemorySpace::global, 0, bytes, element_bytes}, Region::Kind::allocation);
    if (region == nullptr) return std::nullopt;
    return region->array.address;
  }

  void release(DevicePointer start) override {
    idle_launch_.forget();
    Region& region = range_at(start, 0).region;
    if (region.kind != Region::Kind::variable || !region.shared_with_host)
      return device_.memory.release(region);
    region.storage = make_zeroed<std::byte>(region.array.bytes);
    std::copy_n(region.data, region.array.bytes, region.storage.get());
    region.data = region.storage.get();
    region.shared_with_host = false;
  }

  std::optional<Allocation> find(DevicePointer address) const override {
    const Region* region = device_.memory.find(address);
    if (region == nullptr) return std::nullopt;
    return Allocation{region->array, region->freed, region->kind != Region::Kind::allocation};
  }

  void share_with_host(DevicePointer start, std::span<std::byte> storage) override {
    Region& region = range_at(start, 0).region;
    if (storage.size() < region.array.bytes)
      throw std::logic_error("the shared storage is too small");
    // The host can write any page of it. A variable gets a copy back, when it is released.
    const std::uint64_t copies = region.kind == Region::Kind::variable ? 2 : 1;
    constexpr std::uint64_t kPageBytes = 4096;
    region.charge.set(copies * region.array.bytes + kPageBytes);
    region.touched.add(0, region.array.bytes);
    // Fresh storage is zeros already, and leaving it untouched leaves it free.
    if (region.kind != Region::Kind::allocation || !region.defined.none_defined()) {
      std::memmove(storage.data(), region.data, region.array.bytes);
    }
    region.data = storage.data();
    region.storage.reset();
    region.defined.set(0, region.array.bytes, kDefined);
    region.shared_with_host = true;
    idle_launch_.forget();
  }

  void write(DevicePointer to, std::span<const std::byte> from, const StreamOrder& order) override {
    const Range range = range_at(to, from.size());
    announce(order, {range.as(AccessType::store)});
    range.touch();
    std::copy(from.begin(), from.end(), range.data());
    range.region.defined.set(range.offset, range.bytes, kDefined);
  }

  void read(std::span<std::byte> to, DevicePointer from, const StreamOrder& order) override {
    const Range range = range_at(from, to.size());
    announce(order, {range.as(AccessType::load)});
    std::copy_n(range.data(), to.size(), to.begin());
    range.show_unwritten_in(to.data());
  }

  void copy(DevicePointer to, DevicePointer from, std::uint64_t bytes,
            const StreamOrder& order) override {
    const Range target = range_at(to, bytes), source = range_at(from, bytes);
    announce(order, {source.as(AccessType::load), target.as(AccessType::store)});
    target.touch();
    std::memmove(target.data(), source.data(), bytes);
    if (target.region.shared_with_host) return source.show_unwritten_in(target.data());
    target.region.defined.copy(target.offset, source.region.defined, source.offset, bytes);
  }

  void fill(DevicePointer to, std::byte value, std::uint64_t bytes,
            const StreamOrder& order) override {
    const Range range = range_at(to, bytes);
    announce(order, {range.as(AccessType::store)});
    range.touch();
    std::fill_n(range.data(), bytes, value);
    range.region.defined.set(range.offset, bytes, kDefined);
  }

  void host_access(DevicePointer address, std::uint64_t bytes, AccessType type,
                   const StreamOrder& order) override {
    announce(order, {range_at(address, bytes).as(type)}, false);
  }

  void record_access(DevicePointer address, std::uint64_t bytes, AccessType type,
                     const StreamOrder& order) override {
    announce(order, {range_at(address, bytes).as(type)});
  }

  void set_written(DevicePointer address, std::uint64_t bytes, bool written) override {
    const Range range = range_at(address, bytes);
    range.touch();
    range.region.defined.set(range.offset, bytes, written ? kDefined : kNeverWritten);
    idle_launch_.forget();
  }

  std::unique_ptr<Device> clone_memory(std::uint64_t most_bytes) const override {
    if (device_.memory.live_bytes() > most_bytes) return nullptr;
    auto clone = std::make_unique<Simulator>(Limits{}, device_.fast_paths, device_.memory.budget());
    clone->device_.memory.copy_from(device_.memory);
    return clone;
  }

  MemoryBudget* memory_budget() override { return device_.memory.budget().get(); }

  std::vector<Finding> take_transfer_findings() override {
    return checks_.findings().take_host_findings();
  }

  Module load(const ModuleSource& source) override {
    try {
      Module module = modules_.emplace_back(device_, checks_, source).description();
      module.id = modules_.size() - 1;
      return module;
    } catch (const ptx::ParseError& error) {
      return {.findings = {Unsupported{error.what()}.finding()}};
    } catch (const Unsupported& unsupported) {
      return {.findings = {unsupported.finding()}};
    }
  }

  LaunchResult launch(const Launch& launch) override {
    if (const LaunchResult* same = idle_launch_.result_of(launch)) {
      ++device_.launches;
      device_.clock += kCyclesPerInstruction * same->record.counters->warp_instructions;
      checks_.announce(event::LaunchRepeated{launch.order});
      return *same;
    }
    idle_launch_.forget();
    LaunchResult result;
    const bool idle = modules_.at(launch.module).launch(launch, result);
    if (idle && device_.fast_paths == FastPaths::on) idle_launch_.consider(launch, result);
    return result;
  }

  std::vector<UnwrittenRange> unwritten(DevicePointer start) override {
    const Region& region = range_at(start, 0).region;
    std::vector<UnwrittenRange> ranges;
    for (std::uint64_t offset = 0; !region.defined.all_defined() && offset < region.array.bytes;) {
      const OriginTag tag = region.defined.at(offset);
      const std::uint64_t bytes = region.defined.run_length(offset);
      if (tag != kDefined) ranges.push_back({offset, bytes, cause_of(tag)});
      offset += bytes;
    }
    return ranges;
  }

 private:
  struct Range {
    Region& region;
    std::uint64_t offset, bytes;

    std::byte* data() const { return region.data + offset; }
    void touch() const { region.touch(offset, bytes); }
    /// `copy` has this range's bytes.
    void show_unwritten_in(std::byte* copy) const {
      for (std::uint64_t i = 0; !region.defined.all_defined() && i < bytes; ++i) {
        if (region.defined.at(offset + i) == kDefined) continue;
        copy[i] = static_cast<std::byte>(kUnwrittenWord >> 8 * ((offset + i) % sizeof(Word)));
      }
    }
    event::HostRange as(AccessType type) const { return {region, offset, bytes, type}; }
  };

  Range range_at(DevicePointer address, std::uint64_t bytes) const {
    Region* region = device_.memory.find(address);
    const std::uint64_t offset = region != nullptr ? address - region->array.address : 0;
    if (region == nullptr || region->freed || offset > region->array.bytes ||
        bytes > region->array.bytes - offset) {
      throw std::logic_error("a range of device memory lies outside every allocation");
    }
    return {*region, offset, bytes};
  }

  void announce(const StreamOrder& order, std::initializer_list<event::HostRange> ranges,
                bool by_stream = true) {
    idle_launch_.forget();
    checks_.announce(event::HostAccessed{device_, order, ranges, by_stream});
  }

  std::optional<Finding> cause_of(OriginTag tag) {
    if (tag == kNeverWritten) return std::nullopt;
    const Origin& origin = device_.origins[tag];
    Finding cause = describe_origin(origin);
    cause.other = device_.sites.line_of(origin.stored_at);
    return cause;
  }

  DeviceState device_;
  Checks checks_;
  IdleLaunch idle_launch_;
  std::deque<LoadedModule> modules_;
};

}  // namespace

FastPaths usual_fast_paths() {
  return environment_value("WORKBOOK_FAST_PATHS") == "off" ? FastPaths::off : FastPaths::on;
}

std::unique_ptr<Device> make_simulator(const Limits& limits, FastPaths fast_paths) {
  return std::make_unique<Simulator>(limits, fast_paths, std::make_shared<MemoryBudget>());
}

}  // namespace workbook::sim
