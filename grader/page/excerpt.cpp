#include "page/excerpt.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace workbook::page {
namespace {

// What each part takes in the page, roughly.
constexpr std::size_t kStepBytes = 16, kBlockBytes = 40, kLaneBytes = 6, kSiteBytes = 200;
constexpr std::size_t kMostTroubledBlocks = 6, kMostTroubledSteps = 64;

/// Copies the members of a table that are asked for, and numbers them anew.
template <class T>
class Renumbering {
 public:
  Renumbering(const std::vector<T>& from, std::vector<T>& to) : from_(from), to_(to) {}

  bool has(std::uint32_t number) const { return numbers_.contains(number); }
  std::uint32_t operator()(std::uint32_t number) {
    const auto [entry, added] = numbers_.try_emplace(number, to_.size());
    if (added) to_.push_back(from_[number]);
    return entry->second;
  }

 private:
  const std::vector<T>& from_;
  std::vector<T>& to_;
  std::map<std::uint32_t, std::uint32_t> numbers_;
};

class Excerpter {
 public:
  Excerpter(const Trace& whole, const std::vector<Finding>& findings)
      : whole_(whole), findings_(findings), troubled_elements_(whole.arrays.size()) {
    for (const Finding& finding : findings) {
      if (finding.element) note_trouble(*finding.element);
    }
  }

  /// Launches that findings name get most of the room.
  Trace within(std::size_t bytes) {
    const auto weight = [&](const LaunchTrace& launch) -> std::size_t {
      return blocks_named(findings_, launch).empty() ? 1 : 8;
    };
    std::size_t weights = 0;
    for (const LaunchTrace& launch : whole_.launches) weights += weight(launch);
    for (const LaunchTrace& launch : whole_.launches) {
      add_launch(launch, (bytes - std::min(bytes, spent_)) * weight(launch) / weights);
      weights -= weight(launch);
    }
    Renumbering arrays(whole_.arrays, part_.arrays);
    for (AccessSite& site : part_.sites) site.array = arrays(site.array);
    part_.launch_count = whole_.launch_count;
    return std::move(part_);
  }

 private:
  /// An array that a cell's own host code allocates has no name here: its length must do.
  void note_trouble(const ArrayElement& element) {
    for (std::size_t i = 0; i < whole_.arrays.size(); ++i) {
      const Array& array = whole_.arrays[i];
      const bool unnamed = array.name.empty() || array.name.starts_with('{');
      if (unnamed ? array.bytes / array.element_bytes == element.length
                  : array.name == element.array) {
        troubled_elements_[i].push_back(element.index);
      }
    }
  }

  bool is_troubled(const TracedAccess& step) const {
    const auto& elements = troubled_elements_[whole_.sites[step.site].array];
    return std::any_of(elements.begin(), elements.end(),
                       [&](std::int64_t index) { return whole_.touches(step, index); });
  }

  std::vector<std::uint64_t> blocks_in_trouble(const LaunchTrace& launch) const {
    std::vector<std::uint64_t> blocks = blocks_named(findings_, launch);
    blocks.resize(std::min(blocks.size(), kMostTroubledBlocks));
    for (const auto& [number, block] : launch.blocks) {
      if (blocks.size() >= kMostTroubledBlocks) break;
      if (block.strayed ||
          std::any_of(block.steps.begin(), block.steps.end(),
                      [&](const TracedAccess& step) { return is_troubled(step); })) {
        blocks.push_back(number);
      }
    }
    return blocks;
  }

  /// At most `bytes`' worth: each warp's first and last steps, and those in trouble.
  BlockTrace thinned(const BlockTrace& block, std::size_t bytes) const {
    if (cost(block) <= bytes) return block;
    std::array<std::size_t, kMaxThreadsPerBlock / kWarpSize> totals{}, seen{};
    for (const TracedAccess& step : block.steps) ++totals.at(step.warp);
    const std::size_t warps = totals.size() - std::count(totals.begin(), totals.end(), 0);
    const std::size_t each =
        block.steps.size() * bytes / cost(block) / std::max<std::size_t>(warps, 1);
    const std::size_t tail = each / 4, head = each - tail;
    BlockTrace kept{.dropped = block.dropped};
    std::size_t troubled = 0;
    for (const TracedAccess& step : block.steps) {
      const std::size_t place = seen.at(step.warp)++;
      if (place < head || place + tail >= totals.at(step.warp) ||
          (is_troubled(step) && ++troubled <= kMostTroubledSteps)) {
        kept.steps.push_back(step);
      } else {
        ++kept.dropped;
      }
    }
    return kept;
  }

  std::size_t cost(const BlockTrace& block) const {
    std::size_t bytes = kBlockBytes + block.steps.size() * kStepBytes;
    std::map<std::uint32_t, std::size_t> new_patterns, new_sites;
    for (const TracedAccess& step : block.steps) {
      if (!patterns_.has(step.pattern)) {
        new_patterns[step.pattern] = whole_.patterns[step.pattern].offsets.size();
      }
      if (!sites_.has(step.site)) ++new_sites[step.site];
    }
    for (const auto& [pattern, lanes] : new_patterns) bytes += kStepBytes + lanes * kLaneBytes;
    return bytes + new_sites.size() * kSiteBytes;
  }

  void add_block(std::uint64_t number, BlockTrace block) {
    spent_ += cost(block);
    for (TracedAccess& step : block.steps) {
      step.site = sites_(step.site);
      step.pattern = patterns_(step.pattern);
    }
    part_.launches.back().blocks[number] = std::move(block);
  }

  void add_launch(const LaunchTrace& launch, std::size_t bytes) {
    const std::size_t limit = spent_ + bytes;
    const auto room = [&] { return limit - std::min(limit, spent_); };
    LaunchTrace& kept = part_.launches.emplace_back(
        LaunchTrace{launch.number, launch.kernel, launch.grid, launch.block});

    const std::vector<std::uint64_t> troubled = blocks_in_trouble(launch);
    std::vector<std::uint64_t> chosen;
    const auto choose = [&](std::uint64_t number) {
      if (launch.blocks.contains(number) && std::count(chosen.begin(), chosen.end(), number) == 0) {
        chosen.push_back(number);
      }
    };
    for (const std::uint64_t number : troubled) choose(number);
    choose(0);
    choose(launch.grid.count() - 1);
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      add_block(chosen[i], thinned(launch.blocks.at(chosen[i]), room() / (chosen.size() - i)));
    }

    const auto add_if_it_fits = [&](std::uint64_t number) {
      const auto found = launch.blocks.find(number);
      if (found == launch.blocks.end() || kept.blocks.contains(number)) return true;
      if (cost(found->second) > room()) return false;
      add_block(number, found->second);
      return true;
    };
    for (const std::uint64_t number : troubled) {
      add_if_it_fits(number - 1);
      add_if_it_fits(number + 1);
    }
    for (const auto& [number, block] : launch.blocks) {
      if (!add_if_it_fits(number)) break;
    }
    kept.complete = launch.complete && kept.blocks.size() == launch.blocks.size();
  }

  const Trace& whole_;
  const std::vector<Finding>& findings_;
  std::vector<std::vector<std::int64_t>> troubled_elements_;  ///< By array.
  Trace part_;
  Renumbering<AccessSite> sites_{whole_.sites, part_.sites};
  Renumbering<Pattern> patterns_{whole_.patterns, part_.patterns};
  std::size_t spent_ = 0;
};

}  // namespace

Trace excerpt(const Trace& trace, const std::vector<Finding>& findings, std::size_t bytes) {
  return Excerpter(trace, findings).within(bytes);
}

}  // namespace workbook::page
