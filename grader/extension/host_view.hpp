// All of a CUDA source that can bear on its host code. While that stays, so can the host object.
#pragma once

#include <string>
#include <vector>

#include "extension/preprocessed.hpp"

namespace workbook::extension {

/// For each token, whether host code is the same without it: it lies in the body of a kernel or a
/// device function, or in a device function or a constant that only such bodies name.
std::vector<bool> hidden_from_host(const Preprocessed& source);

struct HostView {
  std::string hash;        ///< Of the rest, and of the libraries' text. No line number is in it.
  std::vector<int> lines;  ///< Of each of the user's tokens that the host pass has in view.
  std::vector<std::size_t> files;  ///< Likewise.
};

HostView host_view(const Passes& source);

/// Notes in `files` where the lines have gone since a view with the same hash had `old_lines`.
void note_moved_lines(const std::vector<int>& old_lines, const HostView& view,
                      std::vector<ObjectRecord::File>& files);

}  // namespace workbook::extension
