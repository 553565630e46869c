#include "runtime/server/graphs/arguments.hpp"

namespace workbook::runtime {

void require_plain_edges(Session& session, Address edge_data, Size count) {
  if (edge_data == 0) return;
  for (const std::uint64_t edge : session.read_array<std::uint64_t>(edge_data, count)) {
    if (edge != 0) {
      throw not_supported("programmatic edges are not supported");
    }
  }
}

}  // namespace workbook::runtime
