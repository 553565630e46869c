#include "classroom/submissions/answer_file.hpp"

#include <fmt/core.h>

#include "course/answer_files.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/hash.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"

namespace workbook::classroom {

std::string AnswerFile::identity() const {
  std::vector<std::string> parts = {source_hash};
  for (const auto& [path, hash] : others) parts.insert(parts.end(), {sha256(path), hash});
  return joint_hash(parts);
}

std::vector<std::string> AnswerFile::hashes() const {
  std::vector<std::string> all;
  if (!source_hash.empty()) all.push_back(source_hash);
  for (const auto& other : others) all.push_back(other.second);
  return all;
}

std::string answer_name(const std::string& cell) { return "exercises/" + cell + ".cu"; }

std::filesystem::path kept_source(const std::filesystem::path& sources, const std::string& hash) {
  return sources / (hash + ".cu");
}

std::string text_hash_of(std::string_view bytes) { return sha256(trim(decode_text(bytes))); }

std::string text_hash_of(const Cell& cell, const std::filesystem::path& first_file) {
  if (!exists(first_file)) return "";
  std::vector<std::string> hashes;
  for (const std::filesystem::path& file : answer_files(cell, first_file, cell.stub))
    hashes.push_back(text_hash_of(read_file(file)));
  return joint_hash(hashes);
}

std::string joint_hash(const std::vector<std::string>& hashes) {
  return hashes.size() == 1 ? hashes.front() : sha256(join(hashes, " "));
}

void lay_out(const AnswerFile& answer, const std::string& cell,
             const std::filesystem::path& sources, const std::filesystem::path& root) {
  std::map<std::string, std::string> files = answer.others;
  files[answer_name(cell)] = answer.source_hash;
  for (const auto& [path, hash] : files) {
    const std::string bytes = read_file(kept_source(sources, hash));
    if (sha256(bytes) != hash) {
      throw Error(fmt::format("{} is damaged: mark its download again",
                              kept_source(sources, hash).string()));
    }
    write_file(root / path, bytes);
  }
}

}  // namespace workbook::classroom
