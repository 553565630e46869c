// The list of the files that a bundle wrote in a folder, by which the next one tells them from the
// user's files and edits.
#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace workbook::classroom {

/// Each path, with the hash of what was written there. Format 1 has no hashes, so they are empty.
using Ledger = std::map<std::string, std::string>;

/// Empty if the file does not exist. Throws Error if it is damaged or of a newer format.
Ledger read_ledger(const std::filesystem::path& file);
std::string ledger_text(const Ledger& ledger);

/// Whether it lists a path that starts so.
bool lists_any(const Ledger& ledger, const std::string& start);

}  // namespace workbook::classroom
