// `run --sample`: checks only some blocks of each launch, so that a benchmark of any size ends
// soon.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "grading/forwarding_device.hpp"
#include "grading/result.hpp"

namespace workbook {

/// By flat index, in order: along each axis the first two, the middle one and the last.
std::vector<std::uint64_t> sampled_blocks(Dim3 grid);

class SamplingDevice final : public ForwardingDevice {
 public:
  SamplingDevice(Device& device, SampleTally& tally) : ForwardingDevice(device), tally_(tally) {}

  LaunchResult launch(const Launch& launch) override;

 private:
  bool takes_uncomputed_input(const Launch& launch, const LaunchResult& result) const;

  SampleTally& tally_;
  std::set<DevicePointer> uncomputed_;  // Allocations.
  using Identity = std::tuple<ModuleId, std::string, std::uint32_t, std::uint32_t, std::uint32_t,
                              std::uint64_t, std::vector<Bytes>>;
  std::map<Identity, LaunchRecord> cut_short_;
};

/// Says how much was checked, and makes notes of the host's errors that missing output explains.
void conclude_sample(ProgramResult& result);

}  // namespace workbook
