// Estimates against times that Nsight Compute measured: see docs/profile.md.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "tests/profile/profiled.hpp"

namespace workbook::testing {
namespace {

struct Accuracy {
  std::vector<double> factors;
  int pairs = 0, ordered_pairs = 0;

  /// Pairs are taken within one call.
  void add(const std::vector<double>& estimated, const std::vector<double>& measured) {
    for (std::size_t i = 0; i < measured.size(); ++i) {
      factors.push_back(std::max(estimated[i] / measured[i], measured[i] / estimated[i]));
      for (std::size_t k = 0; k < measured.size(); ++k) {
        if (measured[i] < 1.3 * measured[k]) continue;
        ++pairs;
        ordered_pairs += estimated[i] > estimated[k] ? 1 : 0;
      }
    }
  }

  void add_program(const std::filesystem::path& program, const std::string& card) {
    const std::string suffix = card == "h100" ? ".json" : "." + card + ".json";
    const auto launches = nlohmann::json::parse(
        read_file(profile_programs() / program.parent_path() / (program.stem().string() + suffix)));
    const std::vector<nlohmann::json> estimates = estimates_of(program, card);
    REQUIRE(estimates.size() == launches.size());
    std::vector<double> estimated, measured;
    for (std::size_t i = 0; i < estimates.size(); ++i) {
      INFO(program.string(), ", launch ", i);
      CHECK(estimates[i].at("registers") == launches[i].at("registers"));
      CHECK(estimates[i].at("occupancy").get<double>() ==
            doctest::Approx(launches[i].at("occupancy").get<double>()).epsilon(0.001));
      estimated.push_back(estimates[i].at("seconds"));
      measured.push_back(launches[i].at("seconds"));
    }
    add(estimated, measured);
  }

  void require_targets(const std::string& name) {
    REQUIRE(pairs > 0);
    std::ranges::sort(factors);
    const auto close = std::ranges::count_if(factors, [](double factor) { return factor <= 2; });
    fmt::print(
        "{}: {} launches, median {:.2f}, {} within 2, worst {:.2f}, {} of {} pairs in order\n",
        name, factors.size(), factors[factors.size() / 2], close, factors.back(), ordered_pairs,
        pairs);
    CHECK(factors[factors.size() / 2] <= 1.25);
    CHECK(close >= 0.9 * static_cast<double>(factors.size()));
    CHECK(ordered_pairs >= 0.92 * pairs);
  }
};

void require_accuracy_on(const std::string& folder, const std::string& card) {
  Accuracy accuracy;
  for (const auto& file : std::filesystem::directory_iterator(profile_programs() / folder)) {
    if (file.path().extension() == ".cu")
      accuracy.add_program(folder / file.path().filename(), card);
  }
  accuracy.require_targets(folder + " on the " + card);
}

TEST_CASE("estimates of arithmetic and of atomics are near their measured times") {
  Accuracy accuracy;
  accuracy.add_program("samples/arithmetic.cu", "h100");
  accuracy.add_program("samples/histograms.cu", "h100");
  accuracy.require_targets("two samples");
}

TEST_CASE("estimates meet their targets on kernels that the model was and was not tuned on" *
          doctest::test_suite("slow")) {
  require_accuracy_on("samples", "h100");
  require_accuracy_on("held_out", "h100");
  require_accuracy_on("held_out", "h200");
}

TEST_CASE("model answers come out near their measured times, and in order" *
          doctest::test_suite("slow")) {
  const auto measured = nlohmann::json::parse(read_file(profile_programs() / "cells.json"));
  std::map<std::string, double> seconds;
  std::vector<double> estimated, actual;
  for (const auto& cell : measured.items()) {
    const nlohmann::json report = report_of({"check", cell.key(), "--solutions", "--profile"});
    estimated.push_back(seconds[cell.key()] = report.at("cells").at(0).at("profile").at("seconds"));
    actual.push_back(cell.value());
  }
  Accuracy accuracy;
  accuracy.add(estimated, actual);
  accuracy.require_targets("cells");
  CHECK(seconds.at("naive-matmul") > seconds.at("tiled-matmul"));
  CHECK(seconds.at("tiled-matmul") > seconds.at("register-tiled-matmul"));
  CHECK(seconds.at("coalesced-transpose") > seconds.at("bank-conflicts"));
  CHECK(seconds.at("tree-reduction") > seconds.at("shuffle-reduction"));
}

}  // namespace
}  // namespace workbook::testing
