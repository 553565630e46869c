#include "sim/execution/warpgroup_products.hpp"

#include <fmt/core.h>

#include "sim/execution/matrix_descriptor.hpp"
#include "sim/execution/staging.hpp"
#include "sim/execution/tensor_cores.hpp"

namespace workbook::sim {
namespace {

Region* described_array(BlockState& block, std::uint32_t address) {
  Region* found = nullptr;
  for (std::size_t slot = 0; slot < block.shared.size(); ++slot) {
    Region& region = block.shared[slot];
    const std::uint64_t start = region.array.address % kDescribedBytes;
    if (slot == block.launch.program.reserved_shared || start > address) continue;
    if (found == nullptr || start >= found->array.address % kDescribedBytes) found = &region;
  }
  return found;
}

template <typename Element>
void spread_chunk(const std::byte* chunk, std::uint32_t* to, std::size_t step) {
  for (std::size_t i = 0; i < event::kChunkBytes / sizeof(Element); ++i)
    to[i * step] = read_element<Element>(chunk, i * sizeof(Element));
}

/// One factor of a wgmma in shared memory: this warp's 16 rows of A, or all of B.
class SharedFactor {
 public:
  SharedFactor(const Issue& issue, bool is_b, std::size_t operand, Factors<std::uint32_t>& factors)
      : issue_(issue),
        form_(issue.form<MmaForm>()),
        factors_(factors),
        is_b_(is_b),
        descriptor_(issue.read(operand, 0)),
        region_(described_array(issue.by.block, descriptor_.start)),
        element_bytes_(ptx::bits_of(form_.a.element) / 8) {
    if (region_ == nullptr || !issue.is_uniform(operand)) {
      issue.stop(0, {FindingKind::api_misuse,
                     fmt::format("the descriptor of wgmma's {} {}", is_b ? 'B' : 'A',
                                 region_ == nullptr ? "points to no shared array"
                                                    : "differs among the lanes of a warp"),
                     "All threads give the same one. Its bits 0 to 13 are bits 4 to 17 of the "
                     "tile's shared address."});
    }
    descriptor_.remove_spill(region_->array.address);
    chunks().clear();
  }

  void take() {
    const std::uint32_t lines = is_b_ ? form_.product.n : kSlabRows, depth = form_.product.k;
    const std::uint32_t first = is_b_ ? 0 : issue_.warp.index % kWarpsPerWarpgroup * kSlabRows;
    if (is_b_ ? form_.b_transposed : form_.a_transposed) {
      for (std::uint32_t line = 0; line < lines; line += 8) {
        for (std::uint32_t k = 0; k < depth; ++k)
          take_chunk(descriptor_.across_lines(first + line, k), line, k, false);
      }
    } else {
      const std::uint32_t half = event::kChunkBytes / element_bytes_;
      for (std::uint32_t line = 0; line < lines; ++line) {
        take_chunk(descriptor_.along_k(first + line, 0), line, 0, true);
        take_chunk(descriptor_.along_k(first + line, event::kChunkBytes), line, half, true);
      }
    }
    issue_.checks.announce(event::AsyncReadStarted{issue_.by, 0, *region_, chunks(), element_bytes_,
                                                   true, issue_.warp.async.products.committed});
  }

 private:
  static std::vector<std::uint32_t>& chunks() {
    static thread_local std::vector<std::uint32_t> offsets;
    return offsets;
  }

  void take_chunk(std::uint32_t address, std::uint32_t line, std::uint32_t k, bool along_k) {
    static constexpr std::array<std::byte, event::kChunkBytes> kZeros{};
    const std::int64_t offset =
        std::int64_t{address} - static_cast<std::int64_t>(region_->array.address % kDescribedBytes);
    const std::byte* chunk = kZeros.data();
    if (offset < 0 ||
        static_cast<std::uint64_t>(offset) + event::kChunkBytes > region_->array.bytes) {
      report_outside(offset);
    } else {
      chunk = region_->data + offset;
      chunks().push_back(offset);
      const Place place{*region_, static_cast<std::uint32_t>(offset), 0};
      if (!place.region.defined.are_defined(place.offset, event::kChunkBytes))
        note_undefined(place, line, along_k);
    }
    const std::size_t line_step = is_b_ ? form_.product.k : 1, k_step = is_b_ ? 1 : kSlabRows;
    std::uint32_t* const to =
        (is_b_ ? factors_.b.data() : factors_.a.data()) + line * line_step + k * k_step;
    const std::size_t step = along_k ? k_step : line_step;
    element_bytes_ == 2   ? step == 1 ? spread_chunk<std::uint16_t>(chunk, to, 1)
                                      : spread_chunk<std::uint16_t>(chunk, to, step)
      : element_bytes_ == 1 ? spread_chunk<std::uint8_t>(chunk, to, step)
                          : spread_chunk<std::uint32_t>(chunk, to, step);
  }

  [[gnu::noinline]] void note_undefined(Place place, std::uint32_t line, bool along_k) {
    for (std::uint32_t i = 0; i * element_bytes_ < event::kChunkBytes; ++i) {
      const Place element{place.region, place.offset + i * element_bytes_, 0};
      if (const UndefinedBits bits = load_undefined(issue_.by, element, element_bytes_))
        factors_.mark_undefined(is_b_, along_k ? line : line + i, bits.origin);
    }
  }

  [[gnu::noinline]] void report_outside(std::int64_t offset) const {
    const MemoryForm form{
        .space = AddressSpace::shared,
        .element_bytes = static_cast<std::uint8_t>(element_bytes_),
        .elements = static_cast<std::uint8_t>(event::kChunkBytes / element_bytes_),
        .mover = Mover::bulk};
    const event::BadAccess access{FindingKind::out_of_bounds, 0, region_->array.address + offset,
                                  region_, offset};
    issue_.checks.announce(event::MemoryFaulted{issue_.by, form, {&access, 1}});
  }

  const Issue& issue_;
  const MmaForm& form_;
  Factors<std::uint32_t>& factors_;
  const bool is_b_;
  MatrixDescriptor descriptor_;
  Region* const region_;
  const std::uint32_t element_bytes_;
};

/// The latest wgmma that is still to deliver a register which the instruction reads.
AsyncWork::Hold latest_hold(const Issue& issue) {
  const AsyncWork& work = issue.warp.async;
  AsyncWork::Hold latest{0, work.products.completed};
  for (const std::uint32_t reg : issue.form<HeldRegistersForm>().read) {
    if (work.held[reg].groups > latest.groups) latest = work.held[reg];
  }
  return latest;
}

bool set_holds(const Issue& issue, AsyncWork::Hold hold) {
  for (const std::uint32_t reg : issue.form<HeldRegistersForm>().written)
    issue.warp.async.held[reg] = hold;
  return true;
}

}  // namespace

bool start_product(const Issue& issue) {
  const auto& form = issue.form<MmaForm>();
  const Instruction& instruction = issue.by.instruction;
  if (!issue.warp.async.has_fenced_products) {
    issue.report(0, {FindingKind::race, "a warp's first wgmma has no wgmma.fence before it",
                     "wgmma.fence orders what threads have put in the registers before the tensor "
                     "cores use them. Run it before each batch of wgmma."});
  }
  issue.synchronise_warp();
  const std::size_t last = instruction.operands().size() - 1;
  Factors<std::uint32_t>& factors = Factors<std::uint32_t>::fresh();
  if (form.a_in_registers) {
    take_factor(issue, false, instruction.sources().first(form.a.registers()), factors);
  } else {
    SharedFactor(issue, false, last - 2, factors).take();
  }
  SharedFactor(issue, true, last - 1, factors).take();
  const bool adds = has_lane(issue.warp.registers.predicate(instruction.operand(last)), 0);
  multiply_factors(issue, factors,
                   instruction.operands().first(adds ? instruction.destinations : 0));
  return true;
}

bool fence_products(const Issue& issue) {
  issue.warp.async.has_fenced_products = true;
  return true;
}

bool commit_products(const Issue& issue) {
  issue.checks.announce(
      event::ProductsCommitted{issue.warp, issue.warp.async.products.committed++});
  return true;
}

bool wait_for_products(const Issue& issue) {
  WarpState& warp = issue.warp;
  const std::uint32_t due = warp.async.products.due(issue.read(0, first_lane(issue.lanes)));
  if (due == warp.async.products.completed) return true;
  const std::vector<WarpState>& warps = warp.block.warps;
  const std::uint32_t first = warp.index & -kWarpsPerWarpgroup;
  for (std::uint32_t other = first; other < first + kWarpsPerWarpgroup; ++other) {
    if (other >= warps.size() || warps[other].async.products.committed < due)
      return issue.stall_and_repeat(Stall::Kind::warpgroup);
  }
  warp.async.products.completed = due;
  ++warp.block.changes;
  ++warp.block.cluster.passed_waits;
  issue.checks.announce(event::ProductsCompleted{warp, due});
  return true;
}

bool ask_for_registers(const Issue& issue) {
  issue.warp.asked_registers = issue.read(0, 0);
  std::uint64_t total = 0;
  for (const WarpState& warp : issue.by.block.warps)
    total += std::uint64_t{kWarpSize} * warp.asked_registers;
  const std::uint32_t limit = issue.warp.launch.request.target.multiprocessor.registers;
  if (total <= limit) return true;
  issue.stop(
      0,
      {FindingKind::timeout,
       fmt::format("deadlock: the block's warps ask for {} registers in all, and there are {}",
                   total, limit),
       "setmaxnreg.inc waits until other warps have given up enough. Add up each warpgroup's "
       "number, times its 128 threads."},
      LaunchStatus::timed_out);
}

bool hold_results(const Issue& issue) {
  return set_holds(issue, {issue.by.site(), issue.warp.async.products.committed + 1});
}

bool pass_on_held(const Issue& issue) { return set_holds(issue, latest_hold(issue)); }

bool use_held(const Issue& issue) {
  if (const AsyncWork::Hold hold = latest_hold(issue); hold.site != 0) {
    issue.checks.findings().add(
        {FindingKind::race, hold.site, issue.by.site()}, issue.by, issue.lanes,
        [](Finding& finding) {
          finding.message = "a thread uses a register that wgmma may still be writing";
          finding.advice =
              "Its results are ready only after wgmma.commit_group, and a wgmma.wait_group that "
              "covers that group. wait_group N lets the newest N groups run on.";
        });
  }
  return set_holds(issue, {});
}

}  // namespace workbook::sim
