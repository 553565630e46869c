// Compiles students' CUDA with nvcc, through a cache.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "toolchain/toolkit.hpp"

namespace workbook {

/// The function that a cell grades.
struct Entry {
  enum class Kind { kernel, host };
  struct Parameter {
    std::string type;  ///< Such as "const float*". The student may leave that const out.
    std::string name;
  };
  Kind kind = Kind::kernel;
  std::string name;
  std::vector<Parameter> parameters;
  /// Unless it is void, the value goes where one more argument points.
  std::string returns = "void";

  std::string signature() const;
};

struct CompileRequest {
  std::vector<std::filesystem::path> sources;
  std::string shown_as;  ///< The name of the first source in findings, when not its path.
  std::vector<std::filesystem::path> include_dirs;
  /// A finding in a header there is shown at the line that led to it, unless it has kernels.
  std::vector<std::filesystem::path> helper_dirs;
  std::vector<std::string> defines;
  std::optional<Entry> entry;  ///< Nothing for a whole program with a main.
  Target target = kTarget;     ///< Unless there are `nvcc_flags`, which name their own.
  bool unoptimised = false;    ///< nvcc -G, which keeps what the optimiser would delete.
  bool real_runtime = false;   ///< Link NVIDIA's runtime instead of the stand-in.
  /// nvcc --expt-relaxed-constexpr, which lets device code call constexpr host functions.
  bool relaxed_constexpr = true;
  /// Confines the compiler, and lets a source include only the files of `root` and `include_dirs`,
  /// and the headers of its own folder.
  bool sandboxed = false;
  /// Holds all of one student's files, if given. A path that climbs out of it stops there.
  std::filesystem::path root;
  /// The compiler sees only the copies that the grader makes, as it would in a sandbox.
  bool copies_only = false;
  bool ptx_only = false;  ///< No executable is wanted, which saves most of the time.
  /// For a user's own program, which is built where it lies, as nvcc would with these flags.
  /// `sources` may then name objects and libraries too, or one program or extension that is linked
  /// already.
  std::optional<std::vector<std::string>> nvcc_flags;
};

struct Compiled {
  /// Kind `compile`: errors, and warnings as notes. Kind `unsupported` for a missing runtime call.
  std::vector<Finding> findings;
  std::string diagnostics;  ///< nvcc's own words, with the student's paths.
  std::vector<ModuleSource>
      modules;                ///< One for each .cu file, or one for all if they share device code.
  std::string kernel_symbol;  ///< Of a kernel entry.
  SourceLine entry_line;
  /// Of a host entry or a program. It needs libworkbook_runtime.so from library_dir(), and has
  /// line tables whose paths are the keys of `files`. For a host entry its main is
  /// `workbook_serve_entry(thunk)`, where `thunk(void** arguments)` calls the entry.
  std::filesystem::path executable;
  std::map<std::string, std::string> files;  ///< As in ModuleSource, for all sources and headers.
  std::map<std::string, std::string> texts;  ///< Of those files, as UTF-8, by the path to show.
  std::map<std::string, std::filesystem::path> origins;  ///< Where each of those lies.
  /// Where host code was kept through an edit: by the path to show, today's line for each line of
  /// the executable's tables that has moved. It is 0 if that is not known.
  std::map<std::string, std::map<int, int>> moved_lines;
  std::string name;                  ///< Its argv[0], when that is not the first file's stem.
  std::vector<std::string> remarks;  ///< Such as that it was built for another architecture.
  /// If it was linked to NVIDIA's own libraries: the folder of those that must come before them.
  std::filesystem::path preload_folder;

  bool ok() const { return !has_error(findings); }
};

/// A toolkit that cannot build this is broken. Mismatched parts may fail only on a launch.
constexpr const char* kTrialProgram =
    "__global__ void trial() {}\nint main() { trial<<<1, 1>>>(); }\n";

/// What is wrong with the source is a finding; what is wrong with the machine is thrown as Error.
/// Safe on many threads and in many processes at once.
Compiled compile(const Toolkit& toolkit, const CompileRequest& request);

/// What a sandboxed compile may read besides the system's folders and its own.
std::vector<std::filesystem::path> compiler_folders(const Toolkit& toolkit);

/// Builds an instructor's C++ file with the host compiler into a cached shared library.
/// Throws Error with the compiler's words.
std::filesystem::path compile_host_library(const std::filesystem::path& source,
                                           const std::vector<std::filesystem::path>& include_dirs,
                                           const std::string& preamble, const std::string& trailer);

}  // namespace workbook
