#include "report/points.hpp"

#include <fmt/core.h>

#include <cmath>

namespace workbook::report {

double rounded_points(double points) { return std::round(points * 100) / 100; }

std::string points_text(double points) { return fmt::format("{:.12g}", rounded_points(points)); }

std::string part_score_text(const Part& part) {
  const std::string most = points_text(part.max_points);
  return part.points ? points_text(*part.points) + "/" + most : "?/" + most + ", not judged yet";
}

}  // namespace workbook::report
