// dwarf-reader: takes PTX on standard input, and writes what its DWARF says as JSON.
#include <exception>
#include <iostream>
#include <sstream>

#include "dwarf/debug_info_json.hpp"
#include "dwarf/reader.hpp"

int main() try {
  std::ios::sync_with_stdio(false);
  std::ostringstream ptx;
  ptx << std::cin.rdbuf();
  const nlohmann::json json = workbook::dwarf::read_debug_info(ptx.view());
  std::cout << json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
