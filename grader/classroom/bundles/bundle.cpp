#include "classroom/bundles/bundle.hpp"

#include "storage/assets.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"
#include "text/template.hpp"

namespace workbook::classroom {

namespace fs = std::filesystem;

void Bundle::add(const fs::path& path, std::string content, int mode) {
  files_[path.lexically_normal().string()] = {std::move(content), mode};
}

void Bundle::claim(const fs::path& path, std::string content, int mode) {
  files_[path.string()] = {std::move(content), mode, BundleFile::Owner::grader_unlisted};
}

void Bundle::give(const fs::path& path, std::string content, std::string follows) {
  files_[path.string()] = {.content = std::move(content),
                           .owner = BundleFile::Owner::reader,
                           .follows = std::move(follows)};
}

void Bundle::copy(const fs::path& path, const fs::path& from) {
  if (is_regular_file(from)) {
    const bool runs = (status(from).permissions() & fs::perms::owner_exec) != fs::perms::none;
    add(path, read_file(from), runs ? 0755 : 0644);
  }
  if (!is_directory(from)) return;
  for (const fs::directory_entry& entry : fs::directory_iterator(from)) {
    const std::string name = entry.path().filename().string();
    if (!is_junk({name}) && !name.ends_with('~')) copy(path / name, entry.path());
  }
}

void Bundle::nest(const fs::path& folder, const Bundle& inner) {
  for (const auto& [path, file] : inner.files_) files_[(folder / path).string()] = file;
}

void Bundle::add_templates(const std::string& folder,
                           const std::map<std::string, std::string>& values) {
  const std::string prefix = "classroom/assets/" + folder + "/";
  for (const Asset& one : assets()) {
    if (!one.path.starts_with(prefix)) continue;
    std::string path = replace_all(one.path.substr(prefix.size()), "dot-", ".");
    const bool is_template = path.ends_with(".in");
    if (is_template) path.resize(path.size() - 3);
    add(path, is_template ? fill_template(one.content, values) : std::string(one.content),
        one.content.starts_with("#!") ? 0755 : 0644);
  }
}

std::string Bundle::zipped() const {
  std::vector<PackedFile> packed;
  for (const auto& [path, file] : files_) packed.push_back({path, file.content, file.mode});
  return zip_of(packed);
}

BundleChanges Bundle::write_to(const fs::path& folder, const std::string& ledger) const {
  return update_folder(folder, ledger, files_);
}

}  // namespace workbook::classroom
