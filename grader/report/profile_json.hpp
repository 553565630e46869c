// What `--profile` adds to the JSON report.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <vector>

#include "grading/result.hpp"

namespace workbook::report {

nlohmann::ordered_json json_of(const Estimate& estimate);
nlohmann::ordered_json json_of(const std::vector<KernelListing>& listings);
nlohmann::ordered_json json_of(const CellProfile& profile);

}  // namespace workbook::report
