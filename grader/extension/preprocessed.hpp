// The preprocessor's output for one pass, parted into the user's own text and the libraries'.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "text/cpp_lexer.hpp"
#include "toolchain/nvcc/object_build.hpp"

namespace workbook::extension {

struct Preprocessed {
  /// Where a token came from.
  struct Place {
    std::size_t file = 0;  ///< Among the files that were given.
    int line = 0;
    bool from_library_macro = false;  ///< g++ does not say so of every such token.
    /// If it is a library macro's __LINE__: how far that lies after `line`.
    std::optional<int> line_number_after;
    std::size_t library_before = 0;         ///< How much of `library_text` precedes it.
    std::vector<std::string_view> pragmas;  ///< Those just before it, as views into `own_text`.
  };

  /// It takes any bytes. `files` are the user's own.
  Preprocessed(std::string_view output, const std::vector<ObjectRecord::File>& files);
  Preprocessed(const Preprocessed&) = delete;
  Preprocessed& operator=(const Preprocessed&) = delete;

  std::string own_text;          ///< With line markers and pragmas, and no other directives.
  std::vector<CppToken> tokens;  ///< Its code.
  std::vector<Place> places;     ///< For each token.
  /// The user's #define, #undef and #include lines, if the preprocessor kept them.
  std::vector<std::string> directives;
  std::string library_text;  ///< Without markers, macros and blank lines.
  std::set<std::string> library_files;

  /// Its text, which stays the same when its line moves, even if assert or TORCH_CHECK wrote the
  /// number of that line there.
  std::string text_wherever(std::size_t token) const;
  /// Whether a library's header of that name, as in an #include, was read.
  bool has_read(std::string_view header) const;
};

/// Both passes over one source. The device's is empty for C++.
struct Passes {
  explicit Passes(PreprocessedUnit unit)
      : files(std::move(unit.files)),
        inputs(std::move(unit.inputs)),
        host(unit.host, files),
        device(unit.device, files) {}

  std::vector<ObjectRecord::File> files;
  std::set<std::string> inputs;
  Preprocessed host, device;
};

}  // namespace workbook::extension
