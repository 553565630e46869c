#include "text/template.hpp"

namespace workbook {

std::string fill_template(std::string_view text, const std::map<std::string, std::string>& values) {
  std::string filled;
  while (true) {
    const std::size_t open = text.find("{{");
    const std::size_t close = text.find("}}", open);
    if (close == std::string_view::npos) return filled.append(text);
    const auto value = values.find(std::string(text.substr(open + 2, close - open - 2)));
    if (value == values.end()) {
      filled += text.substr(0, open + 1);
      text.remove_prefix(open + 1);
    } else {
      filled.append(text.substr(0, open)).append(value->second);
      text.remove_prefix(close + 2);
    }
  }
}

}  // namespace workbook
