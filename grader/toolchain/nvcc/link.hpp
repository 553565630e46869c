// Links objects to the stand-in runtime, which stands for NVIDIA's libraries too.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "toolchain/nvcc/object_build.hpp"

namespace workbook {

/// A linker's words, but for those that name NVIDIA's libraries.
std::vector<std::string> without_cuda_libraries(std::vector<std::string> words);

/// Makes a program, or with -shared a library, of `flags.files`. `sources` are for the findings.
ToolReport link_to_stand_in(const NvccFlags& flags, const SourceSet& sources,
                            const std::filesystem::path& output);

/// With NVIDIA's runtime, and those of its libraries that `headers` belong to.
ToolReport link_to_nvidia(const Toolkit& toolkit, const NvccFlags& flags, const SourceSet& sources,
                          const std::set<std::string>& headers,
                          const std::filesystem::path& output);

/// The files that -l may stand for in the folders of -L, whether or not they are there.
std::vector<std::string> possible_libraries(const NvccFlags& flags);

}  // namespace workbook
