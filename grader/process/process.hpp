// Child processes, with limits and, for students' code and the compiler, a sandbox.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace workbook {

/// What a confined child may do. It may always read the system's programs and libraries.
struct Confinement {
  enum class Role { compiler, host_code };
  Role role = Role::host_code;
  std::vector<std::filesystem::path> readable;  ///< And executable.
  std::filesystem::path scratch;                ///< The one writable folder.
  bool needs_to_write = false;  ///< Host code then may, also where nothing keeps it out of /tmp.
};

struct ProcessRequest {
  std::vector<std::string> arguments;  ///< The program first. No shell sees them.
  std::filesystem::path directory;
  /// Added to ours; a confined child gets no more.
  std::map<std::string, std::string> environment;
  std::string input;
  bool inherit_streams = false;  ///< Use our standard input, output and error instead.
  bool merge_streams = false;    ///< Capture its errors with its output, in order.
  std::vector<int> descriptors;  ///< Become the child's 3, 4, ...
  std::optional<std::chrono::milliseconds> time_limit;
  std::uint64_t memory_limit = 0;      ///< Bytes of address space; 0 is none.
  std::size_t output_limit = 1 << 20;  ///< For each stream; the rest is dropped.
  std::optional<Confinement> confinement;
  int dialogue = -1;  ///< A socket to use as its standard input and output, in place of ours.
};

struct ProcessResult {
  int exit_status = 0;  ///< 128 plus the signal, if one ended it.
  int signal = 0;
  bool timed_out = false, output_cut = false;
  bool filled_scratch = false;  ///< It was ended for writing too much.
  /// A signal that we did not send asked it to end, or it was stopped and never continued.
  bool killed = false;
  std::string output, errors;
};

/// Runs it to its end, and ends what it leaves behind. Safe on many threads at once. Throws Error
/// if it cannot be started, or if it is `killed` while it does not share our streams.
ProcessResult run_process(const ProcessRequest& request);

/// Whether people and the system end a process with it, as against a crash.
bool is_kill_signal(int signal);
/// As in "nvcc was ended from outside (Terminated)".
std::string killed_text(const std::string& who, int signal);

/// Where PATH has the program `name`. A name with a slash is only checked.
std::optional<std::filesystem::path> find_program(const std::string& name);

}  // namespace workbook
