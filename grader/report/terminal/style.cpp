#include "report/terminal/style.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "storage/environment.hpp"

namespace workbook {
namespace {

constexpr int kNarrowest = 40;
constexpr int kWidest = 100;  // Longer lines are hard to read.

bool locale_is_utf8() {
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    const std::string locale = environment_value(name);
    if (locale.empty()) continue;
    return locale.find("UTF") != std::string::npos || locale.find("utf") != std::string::npos;
  }
  return false;
}

int terminal_columns(int fd) {
  winsize size{};
  if (::ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) return size.ws_col;
  const long columns = std::strtol(environment_value("COLUMNS").c_str(), nullptr, 10);
  return columns > 0 ? static_cast<int>(std::min<long>(columns, kWidest)) : Style{}.width;
}

}  // namespace

std::string Style::paint(Colour colour, std::string_view text) const {
  constexpr std::array kCodes = {"0", "1", "3", "2", "32", "1;31", "33", "1;34", "36"};
  if (!this->colour || colour == Colour::plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<std::size_t>(colour)), text);
}

Style style_of(std::FILE* stream) {
  const int fd = ::fileno(stream);
  const bool capable = ::isatty(fd) != 0 && environment_value("TERM") != "dumb";
  const std::string force = environment_value("CLICOLOR_FORCE");
  const bool forced = !force.empty() && force != "0";
  return {.colour = (capable || forced) && environment_value("NO_COLOR").empty(),
          .unicode = (capable || forced) && locale_is_utf8(),
          .width = std::clamp(terminal_columns(fd), kNarrowest, kWidest)};
}

}  // namespace workbook
