// Findings for the ways in which host code crashes.
#pragma once

#include <optional>

#include "process/process.hpp"
#include "runtime/server/session.hpp"
#include "storage/files.hpp"

namespace workbook::runtime {

/// Between the starts of an entry's host arrays.
constexpr std::uint64_t kHostArraySpacing = std::uint64_t{1} << 36;

/// The finding has the line of the call being served.
Finding bad_host_access(const Session& session, Address address, HostAccess access);
/// For a crash inside free or delete; nothing unless `pointer` came from CUDA.
std::optional<Finding> bad_host_free(const Session& session, Address pointer);
Finding overflowed_stack(const Session& session, std::uint64_t largest_frame_bytes);
Finding ended_by_signal(int signal, const SourceLine& where);

/// Throws Error if the machine, and not the program, may have decided how it ended.
void require_undisturbed(const Session& session, const ProcessResult& ending,
                         const std::optional<TemporaryFolder>& scratch);

}  // namespace workbook::runtime
