// Machine code for a real card, as text: ptxas makes it, and nvdisasm prints it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "device/finding.hpp"
#include "toolchain/toolkit.hpp"

namespace workbook {

/// Beside nvcc, else the checkout's own copy, else on PATH. Some toolkits come without it.
std::optional<std::filesystem::path> find_nvdisasm(const Toolkit& toolkit);
constexpr const char* kHowToGetNvdisasm =
    "To see SASS, get NVIDIA's nvdisasm: run `scripts/install-nvdisasm DIR`, with a folder that is "
    "on your PATH.";

struct SassInstruction {
  std::string text;  ///< Its address first. A branch names the address that it goes to.
  /// Its line, then each call that it was inlined at, with the paths of the PTX's `.file`.
  std::vector<SourceLine> lines;
};

struct Sass {
  /// By symbol. An optimised kernel holds its own copy of the functions that it calls.
  std::map<std::string, std::vector<SassInstruction>> functions;
  std::string problem;  ///< Why there are none, as a sentence.
};

/// Through the compile cache. `architecture` is such as 90. Throws Error if the machine fails.
Sass disassemble(const Toolkit& toolkit, const std::filesystem::path& nvdisasm,
                 std::string_view ptx, int architecture);

/// Reads what `nvdisasm -c -gi` prints.
Sass parse_sass(std::string_view text);

}  // namespace workbook
