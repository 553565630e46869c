// Reads and writes archives, in memory: nothing that an archive names is ever made on disk.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "classroom/submissions/file_tree.hpp"

namespace workbook::classroom {

/// The length of the name's ending if that is an archive's, such as ".zip"; otherwise 0.
std::size_t archive_suffix_length(std::string_view name);

/// These visit a zip, a tar or a 7z. Both throw Error when it is damaged.
void visit_archive_bytes(std::string_view bytes, const TreeVisitor& visit);
void visit_archive_file(const std::filesystem::path& file, const TreeVisitor& visit);

struct PackedFile {
  std::string path, content;
  int mode = 0644;
};

std::string zip_of(const std::vector<PackedFile>& files);

}  // namespace workbook::classroom
