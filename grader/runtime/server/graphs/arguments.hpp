// What the calls on graphs have in common in their arguments.
#pragma once

#include <cstddef>
#include <vector>

#include "runtime/server/handler.hpp"

namespace workbook::runtime {

/// Fails as unsupported unless `edge_data` is null or describes only ordinary edges.
void require_plain_edges(Session& session, Address edge_data, Size count);

/// CUDA 13 gave some calls an array of cudaGraphEdgeData, which CUDA 12 has under another name.
/// This serves the old name of either release, whose argument `kPlace` that is in CUDA 13.
template <const Handler& kWithEdgeData, std::size_t kPlace>
constexpr auto kByRelease = [](Session& session) {
  std::vector<std::uint64_t> words(std::begin(session.current.arguments),
                                   std::end(session.current.arguments));
  if (session.modules.cuda_version() < 13000) words.insert(words.begin() + kPlace, 0);
  serve_as(session, kWithEdgeData, words);
};

}  // namespace workbook::runtime
