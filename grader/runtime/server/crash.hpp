// Findings for the ways in which host code crashes.
#pragma once

#include "runtime/server/session.hpp"

namespace workbook::runtime {

/// Between the starts of an entry's host arrays.
constexpr std::uint64_t kHostArraySpacing = std::uint64_t{1} << 36;

/// The finding has the line of the call being served.
Finding bad_host_access(const Session& session, Address address, HostAccess access);
Finding ended_by_signal(int signal, const SourceLine& where);

}  // namespace workbook::runtime
