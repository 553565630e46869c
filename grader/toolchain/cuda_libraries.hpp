// NVIDIA's libraries, so that a use of one that is not there is named, and not blamed on the
// source.
#pragma once

#include <string_view>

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

}  // namespace workbook
