// Names the element of an array that a finding is about.
#pragma once

#include <cstdint>
#include <string>

#include "device/probe.hpp"

namespace workbook::sim {

/// `access_bytes` stands in for the size of an element where the array does not give one.
ArrayElement element_at(const Array& array, std::int64_t offset, std::uint32_t access_bytes);

/// Such as "x[1000]".
std::string format_element(const ArrayElement& element);

}  // namespace workbook::sim
