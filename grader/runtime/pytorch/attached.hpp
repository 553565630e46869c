// The stand-in runtime as the bridge sees it: libworkbook_attached.so. Each extension in the
// process has a grader of its own, and is attached to it by a socket.
#pragma once

#include <cstddef>
#include <cstdint>

namespace workbook::runtime {

struct Attachment;

#pragma GCC visibility push(default)
extern "C" {

/// Takes over both descriptors; null if it cannot. `library` is the extension's path, and `idle` is
/// called every few milliseconds while a thread waits for the grader.
Attachment* workbook_attach(int socket, int memory, const char* library, void (*idle)());
/// The grader ends, and later calls fail.
void workbook_detach(Attachment* attachment);
/// That of the extension which holds this code, or null.
Attachment* workbook_attachment_of(const void* code);

/// Sends this thread's calls there, and returns the one before. With none, a call goes to the
/// grader of the extension that makes it.
Attachment* workbook_select(Attachment* attachment);
/// False if `work` crashed, called exit, or was stopped by the grader. Its frames are then left
/// behind, with no destructor run.
bool workbook_run_guarded(void (*work)(void*), void* data);
/// Returns a cudaError_t.
int workbook_send(std::uint64_t message, const std::uint64_t (&arguments)[4]);

/// Fills new host memory with what the grader takes for unwritten.
void workbook_poison(void* start, std::size_t bytes);
}
#pragma GCC visibility pop

}  // namespace workbook::runtime
