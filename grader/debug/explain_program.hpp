// Gives the findings of a whole program their threads' variables, while it runs. Its host code runs
// only once.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>

#include "debug/replaying_device.hpp"
#include "grading/program.hpp"

namespace workbook::debug {

class ProgramExplainer final : public ReplayingDevice {
 public:
  ProgramExplainer(Device& device, const Compiled& program, Replays& replays);

  /// What follows has a report of its own. Only `for_page` traces a thread that has no finding.
  void begin_again(bool for_page);
  LaunchResult launch(const Launch& launch) override;

 private:
  Snapshot snapshot_if_cheap(const Launch& launch);

  bool for_page_;
  std::uint64_t bytes_to_copy_;
  std::map<std::string, std::uint64_t> launches_of_;
  std::set<std::tuple<FindingKind, SourceLine, SourceLine>> known_;
};

/// For `check_program`. `replays` outlives the run.
DeviceWrapper program_explainer(Replays& replays);

}  // namespace workbook::debug
