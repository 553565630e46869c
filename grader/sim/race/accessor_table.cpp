#include "sim/race/accessor_table.hpp"

#include <bit>
#include <utility>

namespace workbook::sim {

void AccessorTable::update_charge() {
  const std::uint64_t cells = touched_.items();
  // A full list of nodes is held twice while it grows, and is then half full.
  charge_.set(resident_bytes(cells * sizeof(std::uint64_t)) +
              (when_ ? resident_bytes(cells * sizeof(Epoch)) : 0) +
              (heads_ ? resident_bytes(cells * sizeof(Place)) : 0) +
              2 * std::bit_floor(nodes_.size()) * sizeof(Node));
}

void AccessorTable::push_older(std::uint64_t cell, const Accessor& accessor) {
  if (!heads_) {
    heads_ = make_zeroed<Place>(cells_);
    update_charge();
  }
  if (free_ == 0) {
    if (std::has_single_bit(nodes_.size())) update_charge();
    free_ = nodes_.size();
    nodes_.emplace_back();
  }
  const Place place = std::exchange(free_, nodes_[free_].next);
  nodes_[place] = {pack(accessor), accessor.epoch, heads_[cell]};
  heads_[cell] = place;
  ++older_count_;
  ++version_;
}

void AccessorTable::remove_after(std::uint64_t cell, Place place) {
  Place& link = place == 0 ? heads_[cell] : nodes_[place].next;
  const Place removed = std::exchange(link, nodes_[link].next);
  nodes_[removed].next = std::exchange(free_, removed);
  --older_count_;
}

void AccessorTable::split_cells(std::uint32_t by, std::uint64_t cells) {
  AccessorTable finer(cells, charge_.another(kRaceRecord));
  std::vector<Accessor> older;
  for (std::uint64_t cell = 0; cell < cells; ++cell) {
    if (!touched_.has(cell >> by)) {
      cell += (decltype(touched_)::kPageItems << by) - 1;
      continue;
    }
    if (who_[cell >> by] == 0) continue;
    finer.touch(cell);
    finer.set_newest(cell, newest(cell >> by));
    for (Place place = first_older(cell >> by); place != 0; place = next(place)) {
      older.push_back(at(place));
    }
    for (; !older.empty(); older.pop_back()) finer.push_older(cell, older.back());
  }
  finer.version_ += version_ + 1;
  *this = std::move(finer);
}

}  // namespace workbook::sim
