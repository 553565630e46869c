// Compiles one of a user's sources where it lies, into an object that carries its record.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "device/finding.hpp"
#include "toolchain/nvcc/flags.hpp"
#include "toolchain/nvcc/object_record.hpp"
#include "toolchain/sources.hpp"
#include "toolchain/toolkit.hpp"

namespace workbook {

/// What some tools made of their input.
struct ToolReport {
  std::string output;
  std::vector<Finding> findings;
  bool failed = false;

  /// One that failed has an error among the findings, whatever it printed.
  void add(int exit_status, const std::string& words, const std::vector<Finding>& found);
};

struct BuiltObject {
  ToolReport report;
  ObjectRecord record;  ///< Its flags include those that a lenient unit turned out to need.
  std::set<std::string> inputs;  ///< Every file that was read, the system's too.
};

/// The memory that one pass of a compiler takes over PyTorch's headers.
constexpr std::uint64_t kExtensionPassBytes = std::uint64_t{2} << 30;

/// With an empty `object`, only as far as the PTX. An extension's object comes without its record,
/// which may change while the object stays. Throws Error when the machine is at fault.
/// `with_ptx` gets the PTX and the module id, beside the host compiler if it can.
BuiltObject compile_object(const Toolkit& toolkit, Unit unit, const std::filesystem::path& object,
                           const std::function<void(const ObjectRecord&)>& with_ptx = {});

/// What the two passes over a source would read. C++ has only the host's.
struct PreprocessedUnit {
  std::string host, device;  ///< As `preprocess_passes` makes them.
  std::vector<ObjectRecord::File> files;
  std::set<std::string> inputs;
};

/// Nothing if the preprocessor fails.
std::optional<PreprocessedUnit> preprocess_unit(const Toolkit& toolkit, const Unit& unit);

/// `record`, with the PTX and the registers that its slice gives.
BuiltObject compile_slice(const Toolkit& toolkit, const ObjectRecord& record);

/// "cu", "c++" or "c"; empty for a file that goes to the linker.
std::string language_of(const std::filesystem::path& file, const NvccFlags& flags);

/// That of -ccbin, if it is there.
std::filesystem::path host_compiler_for(const NvccFlags& flags);

/// The files of `records`, for reading the tools' messages.
SourceSet named_sources(const std::vector<ObjectRecord>& records);

}  // namespace workbook
