// The report as one web page, which needs no network and no other file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "page/section.hpp"

namespace workbook::page {

constexpr std::size_t kMostPageBytes = 2'000'000;

struct Page {
  std::string title;
  std::string conditions;  ///< Such as the seed.
  std::string plain_text;  ///< The report for a viewer that runs no scripts.
  std::vector<Section> sections;
};

/// Leaves out as much as it must to stay under kMostPageBytes, and the page says what.
std::string to_html(const Page& page);

/// A page for `report`, to which the caller adds the sections. Files are read under `source_root`.
Page page_for(const std::string& title, const Report& report,
              const std::filesystem::path& source_root = {});

}  // namespace workbook::page
