// Holds a program's host code to the memory cap of the device that it runs on, if that has one.
#pragma once

#include <cstdint>

#include "runtime/server/session.hpp"

namespace workbook::runtime {

/// 0 if there is none.
std::uint64_t cap_of(Device& device);

/// How much pinned and managed memory the program's SharedFile must be able to hold.
std::uint64_t shared_capacity(Device& device, const HostRequest& request);
/// Of a sandboxed program. It is a backstop for memory that is not counted, as from mmap.
std::uint64_t address_space_limit(Device& device);

/// `session.serve()`. If that throws MemoryCapPassed, the finding gets the line of the call.
void serve_within_cap(Session& session);

}  // namespace workbook::runtime
