#include "teaching/progress.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "grading/grade.hpp"
#include "storage/descriptor.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/decode.hpp"
#include "text/unicode.hpp"

namespace workbook {
namespace {

constexpr int kProgressFormat = 1;
constexpr const char* kProgressFile = "progress.json";

HashedFiles hashed_files_in(const nlohmann::json& cell, const char* key) {
  if (!cell.contains(key)) return {};
  return {cell[key].at("paths"), cell[key].at("hash")};
}

nlohmann::json json_of_files(const HashedFiles& files) {
  return {{"paths", files.paths}, {"hash", files.hash}};
}

std::map<std::string, CellProgress> parse_progress(const nlohmann::json& json,
                                                   const std::filesystem::path& file) {
  if (const int format = json.at("format"); format > kProgressFormat) {
    throw Error(
        fmt::format("{} has format {}, and this grader knows only format {}: update the grader",
                    file.string(), format, kProgressFormat));
  }
  std::map<std::string, CellProgress> cells;
  for (const auto& entry : json.at("cells").items()) {
    const nlohmann::json& cell = entry.value();
    cells[entry.key()] = {
        .passed = cell.value("passed", false),
        .share = cell.value("share", 0.0),
        .basis = {cell.value("source_hash", ""), hashed_files_in(cell, "cell_files"),
                  hashed_files_in(cell, "headers")},
        .cell_hash = cell.value("cell_hash", ""),
        .hints_shown = cell.value("hints_shown", std::size_t{0})};
  }
  return cells;
}

void set_damaged_aside(const std::filesystem::path& file) {
  const std::string aside = file.string() + ".damaged";
  std::error_code problem;
  std::filesystem::rename(file, aside, problem);
  fmt::print(stderr, "grader: {} is damaged{}. Your exercises are safe; `check` rebuilds it.\n",
             terminal_safe_line(file.string()), problem ? "" : ", and was renamed to *.damaged");
}

}  // namespace

std::string_view name_of(Standing standing) {
  constexpr std::array kNames = {"not-started", "edited", "failing", "passed", "cell-changed"};
  return kNames.at(static_cast<std::size_t>(standing));
}

Progress::Progress(const std::filesystem::path& course_root)
    : folder_(course_root / kProgressFolder) {
  reload();
}

void Progress::reload() {
  const std::filesystem::path file = folder_ / kProgressFile;
  std::error_code ignored;
  if (read_only_) return;
  if (!exists(file, ignored)) return cells_.clear();
  try {
    const auto json = nlohmann::json::parse(read_text(file));
    cells_ = parse_progress(json, file);
    on_short_path_ = json.value("short_path", false);
  } catch (const nlohmann::json::exception&) {
    set_damaged_aside(file);
  }
}

CellProgress Progress::of(const std::string& id) const {
  const auto found = cells_.find(id);
  return found == cells_.end() ? CellProgress{} : found->second;
}

Standing Progress::standing(const Cell& cell) const {
  const std::string hash = exercise_hash(cell);
  if (hash.empty() || is_untouched(cell, cell.exercise)) return Standing::not_started;
  const CellProgress record = of(cell.id);
  if (record.basis.source_hash != hash) return Standing::edited;
  if (has_cell_changed(cell)) return Standing::cell_changed;
  if (!record.basis.has_same_headers(cell)) return Standing::edited;
  return record.passed ? Standing::passed : Standing::failing;
}

bool Progress::passed_as_it_is(const CellRef& cell) const {
  const CellProgress record = of(cell.id);
  return record.passed && record.basis.source_hash == exercise_hash(cell) &&
         record.basis.has_same_cell(cell) && record.basis.has_same_headers(cell);
}

bool Progress::has_cell_changed(const CellRef& cell) const {
  const CellProgress record = of(cell.id);
  return !record.cell_hash.empty() && !record.basis.has_same_cell(cell);
}

void Progress::complete_old_records(const std::vector<CellRef>& cells) {
  std::map<std::string, Basis> bases;
  for (const CellRef& ref : cells) {
    const CellProgress record = of(ref.id);
    if (record.cell_hash.empty() || !record.basis.cell.hash.empty()) continue;
    try {
      const Cell cell = load_cell(ref);
      if (cell.public_hash == record.cell_hash) bases[ref.id] = basis_of(cell);
    } catch (const Error&) {  // A spec that is broken has changed.
      continue;
    }
  }
  if (bases.empty()) return;
  transact([&] {
    for (const auto& [id, now] : bases) {
      Basis& basis = cells_[id].basis;
      if (basis.cell.hash.empty()) basis = {basis.source_hash, now.cell, now.headers};
    }
  });
}

double Progress::points(const Cell& cell, Standing standing) const {
  const bool checked = standing == Standing::passed || standing == Standing::failing;
  return checked ? of(cell.id).share * cell.max_points : 0;
}

void Progress::update(const std::string& id, const std::function<void(CellProgress&)>& change) {
  transact([&] { change(cells_[id]); });
}

void Progress::choose_short_path(bool chosen) {
  transact([&] { on_short_path_ = chosen; });
}

void Progress::transact(const std::function<void()>& change) {
  std::error_code ignored;
  create_directory(folder_, ignored);
  const Descriptor lock(::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock) ::flock(lock.get(), LOCK_EX);
  reload();
  change();
  if (read_only_) return;
  try {
    save();
  } catch (const Error& error) {
    read_only_ = true;
    fmt::print(stderr, "grader: your progress is not saved: {}\n",
               terminal_safe_line(error.what()));
  }
}

void Progress::spend_hint(const Cell& cell) {
  update(cell.id, [&](CellProgress& record) {
    record.hints_shown = std::min(record.hints_shown + 1, cell.hints.size());
  });
}

void Progress::save() const {
  nlohmann::json cells = nlohmann::json::object();
  for (const auto& [id, cell] : cells_) {
    cells[id] = {{"passed", cell.passed},
                 {"share", cell.share},
                 {"source_hash", cell.basis.source_hash},
                 {"cell_files", json_of_files(cell.basis.cell)},
                 {"headers", json_of_files(cell.basis.headers)},
                 {"cell_hash", cell.cell_hash},
                 {"hints_shown", cell.hints_shown}};
  }
  nlohmann::json json = {{"format", kProgressFormat}, {"cells", cells}};
  if (on_short_path_) json["short_path"] = true;
  write_file(folder_ / kProgressFile,
             json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
  if (!exists(folder_ / ".gitignore")) write_file(folder_ / ".gitignore", "*\n");
}

}  // namespace workbook
