// A course in a temporary folder, whose files a test writes.
#pragma once

#include <string>
#include <string_view>

#include "storage/error.hpp"
#include "storage/files.hpp"

namespace workbook::testing {

class DraftCourse {
 public:
  const std::filesystem::path& root() const { return folder_.path(); }

  std::filesystem::path write(const std::string& path, std::string_view content) const {
    write_file(root() / path, content);
    return root() / path;
  }

 private:
  TemporaryFolder folder_;
};

/// The message of the Error that `action` throws; empty if it throws none.
template <class Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace workbook::testing
