// The files that a source names for the preprocessor, found without running it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace workbook {

struct Include {
  std::string_view spelling;  ///< In the text, with its quotes or brackets.
  std::string name;           ///< With forward slashes.
  bool quoted = false;
  bool is_directive = false;  ///< Else it stands in __has_include, or in a macro that is included.
};

struct Includes {
  std::vector<Include> named;  ///< In the text's order, also those in an #if that is false.
  bool computes_some = false;  ///< So `named` may not be all.
};

Includes includes_in(std::string_view text);

}  // namespace workbook
