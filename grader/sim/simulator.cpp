#include "sim/simulator.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <stdexcept>
#include <utility>

#include "ptx/parser.hpp"
#include "sim/launch_memo.hpp"
#include "sim/loaded_module.hpp"
#include "storage/environment.hpp"

namespace workbook::sim {
namespace {

class Simulator final : public Device {
 public:
  Simulator(const Settings& settings, FastPaths fast_paths, std::shared_ptr<MemoryBudget> budget)
      : device_{GlobalMemory(settings.memory_bytes, std::move(budget)), settings, fast_paths} {}

  std::optional<DevicePointer> allocate(std::uint64_t bytes, const std::string& name,
                                        std::uint32_t element_bytes) override {
    return allocate_view(bytes, name, element_bytes, 0);
  }

  std::optional<DevicePointer> allocate_view(std::uint64_t bytes, const std::string& name,
                                             std::uint32_t element_bytes,
                                             std::uint32_t skew) override {
    const Region* region = device_.memory.allocate(
        {name, MemorySpace::global, 0, bytes, element_bytes}, Region::Kind::allocation, skew);
    if (region == nullptr) return std::nullopt;
    return region->array.address;
  }

  void rename(DevicePointer start, const std::string& name) override {
    for (Region* part = &range_at(start, 0).region; part != nullptr;
         part = device_.memory.next_part(*part)) {
      part->array.name = name;
    }
  }

  void release(DevicePointer start) override {
    Region& region = range_at(start, 0).region;
    memo_.forget(region.array);
    if (region.kind != Region::Kind::variable || !region.shared_with_host)
      return device_.memory.release(region);
    region.storage = make_zeroed<std::byte>(region.array.bytes);
    std::copy_n(region.data, region.array.bytes, region.storage.get());
    region.data = region.storage.get();
    region.shared_with_host = false;
    device_.memory.renew(region);
  }

  std::optional<Allocation> find(DevicePointer address) const override {
    const Region* region = device_.memory.find(address);
    if (region == nullptr) return std::nullopt;
    Array whole = region->array;
    whole = {whole.name, whole.space, whole.allocation_start(), whole.allocation_bytes(),
             whole.element_bytes};
    return Allocation{std::move(whole), region->freed, region->kind != Region::Kind::allocation};
  }

  void share_with_host(DevicePointer start, std::span<std::byte> storage) override {
    const std::uint64_t bytes = range_at(start, 0).region.array.allocation_bytes();
    if (storage.size() < bytes) throw std::logic_error("the shared storage is too small");
    for_each_range(start, bytes, [&](const Range& range, std::uint64_t done) {
      Region& region = range.region;
      // The host can write any page of it. A variable gets a copy back, when it is released.
      const std::uint64_t copies = region.kind == Region::Kind::variable ? 2 : 1;
      constexpr std::uint64_t kPageBytes = 4096;
      region.charge.set(copies * region.array.bytes + kPageBytes);
      region.touched.add(0, region.array.bytes);
      // Fresh storage is zeros already, and leaving it untouched leaves it free.
      if (region.kind != Region::Kind::allocation || !region.defined.none_defined()) {
        std::memmove(storage.data() + done, region.data, region.array.bytes);
      }
      region.data = storage.data() + done;
      region.storage.reset();
      region.defined.set(0, region.array.bytes, kDefined);
      region.shared_with_host = true;
    });
  }

  void write(DevicePointer to, std::span<const std::byte> from, const StreamOrder& order) override {
    for_each_range(to, from.size(), [&](const Range& range, std::uint64_t done) {
      announce(order, {range.as(AccessType::store)});
      if (range.holds(from.data() + done)) return;
      change(range);
      std::copy_n(from.data() + done, range.bytes, range.data());
      range.region.defined.set(range.offset, range.bytes, kDefined);
    });
  }

  void read(std::span<std::byte> to, DevicePointer from, const StreamOrder& order) override {
    for_each_range(from, to.size(), [&](const Range& range, std::uint64_t done) {
      announce(order, {range.as(AccessType::load)});
      std::copy_n(range.data(), range.bytes, to.data() + done);
      range.show_unwritten_in(to.data() + done);
    });
  }

  void copy(DevicePointer to, DevicePointer from, std::uint64_t bytes,
            const StreamOrder& order) override {
    for_each_range(to, bytes, [&](const Range& part, std::uint64_t begun) {
      for_each_range(from + begun, part.bytes, [&](const Range& source, std::uint64_t done) {
        const Range target{part.region, part.offset + done, source.bytes};
        announce(order, {source.as(AccessType::load), target.as(AccessType::store)});
        if (target.holds(source.data()) && source.is_defined()) return;
        change(target);
        std::memmove(target.data(), source.data(), source.bytes);
        if (target.region.shared_with_host) return source.show_unwritten_in(target.data());
        target.region.defined.copy(target.offset, source.region.defined, source.offset,
                                   source.bytes);
      });
    });
  }

  void fill(DevicePointer to, std::byte value, std::uint64_t bytes,
            const StreamOrder& order) override {
    for_each_range(to, bytes, [&](const Range& range, std::uint64_t /*done*/) {
      announce(order, {range.as(AccessType::store)});
      // Fresh memory holds zeros, and costs nothing while it is left alone.
      const bool stays_fresh = value == std::byte{} && range.region.touched.items() == 0;
      const bool is_whole = range.bytes == range.region.array.bytes;
      if (!stays_fresh || !is_whole || device_.settings.threads == 0) {
        change(range);
        std::fill_n(range.data(), range.bytes, value);
      }
      if (is_whole) range.region.version = Region::kFilledVersion + std::to_integer<int>(value);
      range.region.defined.set(range.offset, range.bytes, kDefined);
    });
  }

  void host_access(DevicePointer address, std::uint64_t bytes, AccessType type,
                   const StreamOrder& order) override {
    for_each_range(address, bytes, [&](const Range& range, std::uint64_t /*done*/) {
      announce(order, {range.as(type)}, false);
    });
  }

  void record_access(DevicePointer address, std::uint64_t bytes, AccessType type,
                     const StreamOrder& order) override {
    for_each_range(address, bytes, [&](const Range& range, std::uint64_t /*done*/) {
      announce(order, {range.as(type)});
    });
  }

  void set_written(DevicePointer address, std::uint64_t bytes, bool written) override {
    for_each_range(address, bytes, [&](const Range& range, std::uint64_t /*done*/) {
      if (written && range.is_defined()) return;
      change(range);
      range.region.defined.set(range.offset, range.bytes, written ? kDefined : kNeverWritten);
    });
  }

  std::unique_ptr<Device> clone_memory(std::uint64_t most_bytes) const override {
    if (device_.memory.live_bytes() > most_bytes) return nullptr;
    auto clone = std::make_unique<Simulator>(Settings{.threads = device_.settings.threads},
                                             device_.fast_paths, device_.memory.budget());
    clone->device_.memory.copy_from(device_.memory);
    return clone;
  }

  MemoryBudget* memory_budget() override { return device_.memory.budget().get(); }

  std::vector<Finding> take_transfer_findings() override {
    return checks_.findings().take_host_findings();
  }

  Module load(const ModuleSource& source) override {
    try {
      Module module = modules_.emplace_back(device_, runner_, source).description();
      module.id = modules_.size() - 1;
      return module;
    } catch (const ptx::ParseError& error) {
      return {.findings = {Unsupported{error.what()}.finding()}};
    } catch (const Unsupported& unsupported) {
      return {.findings = {unsupported.finding()}};
    }
  }

  LaunchResult launch(const Launch& launch) override {
    const bool remembers = device_.settings.threads != 0 && device_.fast_paths == FastPaths::on;
    LoadedModule& module = modules_.at(launch.module);
    LaunchResult result;
    const auto run_part = [&](const Launch& part) { module.launch(part, result, false); };
    if (auto same = remembers ? memo_.repeat(launch, run_part) : std::nullopt)
      return std::move(*same);
    const LaunchEffects effects = module.launch(launch, result, memo_.wants_log());
    if (remembers) memo_.remember(launch, result, effects);
    return result;
  }

  std::vector<UnwrittenRange> unwritten(DevicePointer start) override {
    std::vector<UnwrittenRange> ranges;
    for (const Region* region = &range_at(start, 0).region; region != nullptr;
         region = device_.memory.next_part(*region)) {
      const Definedness& defined = region->defined;
      for (std::uint64_t offset = 0; !defined.all_defined() && offset < region->array.bytes;) {
        const OriginTag tag = defined.at(offset);
        const std::uint64_t bytes = defined.run_length(offset);
        if (tag != kDefined)
          ranges.push_back({region->array.bytes_before + offset, bytes, cause_of(tag)});
        offset += bytes;
      }
    }
    return ranges;
  }

 private:
  struct Range {
    Region& region;
    std::uint64_t offset, bytes;

    std::byte* data() const { return region.data + offset; }
    bool is_defined() const { return region.defined.are_defined(offset, bytes); }
    /// Then a timing loop that uploads its input again changes nothing.
    bool holds(const std::byte* content) const {
      return region.defined.all_defined() && region.touched.are_all() &&
             (bytes == 0 || std::memcmp(content, data(), bytes) == 0);
    }
    /// `copy` has this range's bytes.
    void show_unwritten_in(std::byte* copy) const {
      if (is_defined()) return;
      for (std::uint64_t i = 0; i < bytes; ++i) {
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

  /// Calls `visit(range, bytes before it)` for each region that these bytes lie in.
  template <typename Visit>
  void for_each_range(DevicePointer address, std::uint64_t bytes, const Visit& visit) const {
    std::uint64_t done = 0;
    do {
      const Range first = range_at(address + done, 0);
      const Array& array = first.region.array;
      const std::uint64_t here = array.bytes_after != 0
                                     ? std::min(bytes - done, array.bytes - first.offset)
                                     : bytes - done;
      visit(range_at(address + done, here), done);
      done += here;
    } while (done < bytes);
  }

  /// Comes before a write by the host.
  void change(const Range& range) {
    range.region.touch(range.offset, range.bytes);
    device_.memory.renew(range.region);
  }

  void announce(const StreamOrder& order, std::initializer_list<event::HostRange> ranges,
                bool by_stream = true) {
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
  GridRunner runner_{checks_};
  LaunchMemo memo_{device_, checks_.get<Races>()};
  std::deque<LoadedModule> modules_;
};

}  // namespace

FastPaths usual_fast_paths() {
  return environment_value("WORKBOOK_FAST_PATHS") == "off" ? FastPaths::off : FastPaths::on;
}

std::unique_ptr<Device> make_simulator(const Settings& settings, FastPaths fast_paths) {
  return std::make_unique<Simulator>(settings, fast_paths, std::make_shared<MemoryBudget>());
}

}  // namespace workbook::sim
