#include "toolchain/program.hpp"

#include "storage/environment.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "storage/installation.hpp"

namespace workbook {

std::filesystem::path stand_in_runtime() {
  std::filesystem::path library = library_dir() / "libworkbook_runtime.so";
  if (!exists(library)) {
    throw Error(library.string() +
                " is missing. Run ./grade to build it, or install the grader again");
  }
  return library;
}

ProcessRequest program_request(const Compiled& program,
                               const std::optional<std::filesystem::path>& sandbox_scratch) {
  if (!sandbox_scratch) {
    std::string search_path = library_dir();
    const std::string ours = environment_value("LD_LIBRARY_PATH");
    if (!ours.empty()) search_path.append(":").append(ours);
    return {.arguments = {program.executable}, .environment = {{"LD_LIBRARY_PATH", search_path}}};
  }
  const std::filesystem::path& scratch = *sandbox_scratch;
  write_file(scratch / "program", read_file(program.executable), 0755);
  write_file(scratch / stand_in_runtime().filename(), read_file(stand_in_runtime()), 0755);
  return {
      .arguments = {scratch / "program"},
      .directory = scratch,
      // Each further arena would reserve 64 MB of the address space that it is allowed.
      .environment = {{"LD_LIBRARY_PATH", scratch}, {"TMPDIR", scratch}, {"MALLOC_ARENA_MAX", "2"}},
      .confinement = Confinement{.role = Confinement::Role::host_code, .scratch = scratch}};
}

}  // namespace workbook
