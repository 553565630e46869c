// NVIDIA's libraries, so that a use of one that is not there is named, and not blamed on the
// source.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace workbook {

struct CudaLibrary {
  std::string_view name;
  std::string_view function_prefix;  ///< A capital letter follows it.
  std::string_view header_prefix;
  std::string_view link_name;  ///< As after -l; empty if nvcc links it unasked.
};

/// Null if it is none of theirs.
const CudaLibrary* library_with_function(std::string_view function);
const CudaLibrary* library_with_header(std::string_view header);

/// Says that a function or a header of `library`, which may be null, is not supported.
std::string lack_of(std::string_view name, const CudaLibrary* library);

/// What may follow -l to name one of NVIDIA's libraries, the runtime among them.
std::vector<std::string> cuda_link_names();
/// Whether it is one of those, or the path of such a library, static or of any version.
bool is_cuda_library(std::string_view name_or_path);

/// nvcc's options that link those of NVIDIA's own libraries in `folders` that `headers` belong to.
std::vector<std::string> real_libraries(const std::set<std::string>& headers,
                                        const std::vector<std::filesystem::path>& folders);

}  // namespace workbook
