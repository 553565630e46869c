#include "storage/installation.hpp"

#include "storage/environment.hpp"
#include "storage/error.hpp"

namespace workbook {
namespace {

std::filesystem::path path_from_environment(const char* name) {
  const std::string value = environment_value(name);
  return value.empty() ? "" : std::filesystem::absolute(value);
}

}  // namespace

std::string_view grader_version() { return WORKBOOK_VERSION; }

std::filesystem::path running_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::filesystem::path library_dir() {
  const std::filesystem::path folder = running_program().parent_path();
  const std::filesystem::path beside = folder / "lib/cuda-workbook";
  return std::filesystem::exists(beside) ? beside : folder.parent_path() / "lib/cuda-workbook";
}

std::filesystem::path cache_dir() {
  if (auto path = path_from_environment("WORKBOOK_CACHE"); !path.empty()) return path;
  if (auto path = path_from_environment("XDG_CACHE_HOME"); !path.empty()) {
    return path / "cuda-workbook";
  }
  if (auto path = path_from_environment("HOME"); !path.empty()) {
    return path / ".cache/cuda-workbook";
  }
  throw Error("there is no home folder for the compile cache: set WORKBOOK_CACHE to a folder");
}

}  // namespace workbook
