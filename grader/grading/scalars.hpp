// Reading, writing and printing the scalars of a spec's types, as a device holds them.
#pragma once

#include <cstddef>
#include <string>

#include "course/element_type.hpp"

namespace workbook {

double load_scalar(const std::byte* from, Scalar scalar);
/// Rounds a real to nearest. An integer must fit.
void store_scalar(std::byte* to, Scalar scalar, double value);
/// An integer in full, also beyond 2^53; a real with enough digits to tell it from its neighbours.
std::string scalar_text(const std::byte* from, Scalar scalar);
std::string real_text(double value, Scalar scalar);

/// Half the distance from 1 to the next value of a real type.
double rounding_error(Scalar scalar);
/// Its least normal value. Hardware may flush anything smaller to zero.
double least_normal(Scalar scalar);

}  // namespace workbook
