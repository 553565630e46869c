// The stand-in runtime's connection to the grader. Safe on many threads, and in signal handlers.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "runtime/protocol.hpp"

/// A function that programs link to.
#define WORKBOOK_EXPORT extern "C" __attribute__((visibility("default")))

namespace workbook::runtime {

using Word = std::uint64_t;
using Words = std::initializer_list<Word>;

enum class DefaultStream : std::uint32_t { legacy, per_thread };

template <typename T>
Word word(T* pointer) {
  return reinterpret_cast<Word>(pointer);
}

struct ImageExtent {
  Address base, end;
};

/// Where the program's code and static data are loaded.
ImageExtent executable_extent();

Stack current_stack();

/// Sends a request, and carries out the grader's commands until its last reply.
Reply ask(Call call, Words arguments, const Stack& stack,
          DefaultStream stream = DefaultStream::legacy);

/// Sends a request without waiting for other threads or for a reply. A dying program uses it.
void tell(Call call, Words arguments, const Stack& stack);

/// Whether this thread is inside `ask`, which it cannot enter again.
bool is_asking();

/// Whether the grader may have closed a page of this range.
bool may_be_guarded(Address start, std::uint64_t bytes);

/// Passes on what the program has printed, without waiting for a thread that is printing.
void flush_output();

}  // namespace workbook::runtime
