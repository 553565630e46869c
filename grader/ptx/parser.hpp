// Turns PTX text into a Module. The text may come from a student, so nothing in it is trusted.
#pragma once

#include <stdexcept>
#include <string_view>

#include "ptx/module.hpp"

namespace workbook::ptx {

/// Names the line of the PTX and what could not be read there.
class ParseError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Any opcode is accepted here; the simulator says which it knows.
Module parse(std::string_view text);

}  // namespace workbook::ptx
