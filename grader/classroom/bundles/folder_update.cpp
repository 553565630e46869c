#include "classroom/bundles/folder_update.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/bundles/ledger.hpp"
#include "classroom/bundles/transaction.hpp"
#include "process/paths.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/hash.hpp"

namespace workbook::classroom {
namespace {

namespace fs = std::filesystem;

/// A link that leads nowhere is there too.
bool is_there(const fs::path& path) { return exists(symlink_status(path)); }

bool holds_hash(const fs::path& path, const std::string& hash) {
  return is_regular_file(path) && sha256(read_file(path)) == hash;
}

/// Decides all that is to change, and only then changes it.
class FolderUpdate {
 public:
  FolderUpdate(const fs::path& folder, const std::string& ledger,
               const std::map<std::string, BundleFile>& files)
      : folder_(folder),
        ledger_file_(folder / ledger),
        files_(files),
        earlier_(read_ledger(ledger_file_)) {
    for (const auto& [path, file] : files_) {
      if (file.owner != BundleFile::Owner::reader) plan_own(path, file);
    }
    for (const auto& [path, file] : files_) {
      if (file.owner == BundleFile::Owner::reader) plan_given(path, file);
    }
    for (const auto& [path, hash] : earlier_) {
      if (files_.contains(path) || !is_there(folder_ / path) || lies_elsewhere(path)) continue;
      changes_.removed.push_back(path);
      if (!is_as_written(path)) changes_.set_aside.push_back(path);
    }
  }

  BundleChanges carry_out() {
    Transaction transaction;
    // First, so that an update that was killed can be made again.
    Ledger both = earlier_;
    both.insert(now_.begin(), now_.end());
    if (both != earlier_) transaction.write(ledger_file_, ledger_text(both));

    if (!changes_.set_aside.empty()) set_aside(transaction);
    for (const std::string& path : changes_.removed) {
      if (is_there(folder_ / path)) transaction.erase(folder_ / path);
      remove_empty_folders(fs::path(path).parent_path());
    }
    for (const std::vector<std::string>* paths : {&changes_.replaced, &changes_.added}) {
      for (const std::string& path : *paths)
        transaction.write(folder_ / path, files_.at(path).content, files_.at(path).mode);
    }
    if (now_ != both || now_.empty()) transaction.write(ledger_file_, ledger_text(now_));
    transaction.commit();
    return changes_;
  }

 private:
  /// Whether a link to a folder leads out of ours on the way.
  bool lies_elsewhere(const std::string& path) const {
    return exists(folder_) && !lies_within((folder_ / path).parent_path(), folder_);
  }

  bool is_as_written(const std::string& path) const {
    const auto listed = earlier_.find(path);
    return listed != earlier_.end() && !is_symlink(folder_ / path) &&
           holds_hash(folder_ / path, listed->second);
  }

  void plan_own(const std::string& path, const BundleFile& file) {
    const fs::path place = folder_ / path;
    const std::string& hash = now_[path] = sha256(file.content);
    const bool was_there = is_there(place);
    if (holds_hash(place, hash)) {
      const bool runs = (status(place).permissions() & fs::perms::owner_exec) != fs::perms::none;
      if (runs || (file.mode & 0100) == 0 || is_symlink(place)) return;
    } else if (was_there && !is_as_written(path)) {
      const auto listed = earlier_.find(path);
      if (listed != earlier_.end() && listed->second == hash) return changes_.kept.push_back(path);
      if (listed == earlier_.end() && file.owner != BundleFile::Owner::grader_unlisted) {
        throw Error(fmt::format("{} is there already: move it away, or name another folder",
                                place.string()));
      }
      changes_.set_aside.push_back(path);
    }
    if (lies_elsewhere(path)) {
      throw Error(fmt::format(
          "{} must change, and lies behind a link to elsewhere: remove the link", place.string()));
    }
    (was_there ? changes_.replaced : changes_.added).push_back(path);
  }

  void plan_given(const std::string& path, const BundleFile& file) {
    const fs::path place = folder_ / path;
    const bool is_outdated = std::ranges::count(changes_.replaced, file.follows) != 0;
    if (!is_there(place)) {
      changes_.added.push_back(path);
    } else if (is_outdated && !is_symlink(place)) {
      changes_.replaced.push_back(path);
    }
  }

  void set_aside(Transaction& transaction) {
    const fs::path home = folder_ / ".workbook";
    for (int number = 1; changes_.backup.empty() || is_there(changes_.backup); ++number)
      changes_.backup = home / "backups" / fmt::format("update-{}", number);
    if (!is_there(home / ".gitignore")) transaction.write(home / ".gitignore", "*\n");
    for (const std::string& path : changes_.set_aside)
      transaction.move(folder_ / path, changes_.backup / path);
  }

  void remove_empty_folders(fs::path path) const {
    std::error_code not_empty;
    while (!path.empty() && !is_symlink(folder_ / path) && remove(folder_ / path, not_empty))
      path = path.parent_path();
  }

  const fs::path folder_, ledger_file_;
  const std::map<std::string, BundleFile>& files_;
  const Ledger earlier_;
  Ledger now_;
  BundleChanges changes_;
};

}  // namespace

BundleChanges update_folder(const fs::path& folder, const std::string& ledger,
                            const std::map<std::string, BundleFile>& files) {
  return FolderUpdate(folder, ledger, files).carry_out();
}

}  // namespace workbook::classroom
