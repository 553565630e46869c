#include "text/edit.hpp"

#include <cassert>

namespace workbook {

std::string edited(std::string_view text, const std::vector<Edit>& edits) {
  std::string result;
  const char* next = text.data();
  for (const Edit& edit : edits) {
    assert(edit.part.data() >= next && edit.part.end() <= text.end());
    result.append(next, edit.part.data()).append(edit.replacement);
    next = edit.part.data() + edit.part.size();
  }
  return result.append(next, text.data() + text.size());
}

}  // namespace workbook
