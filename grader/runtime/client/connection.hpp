// The stand-in runtime's connection to the grader. Safe on many threads, and in signal handlers.
#pragma once

#include <link.h>
#include <pthread.h>

#include <atomic>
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

struct Connection {
  int socket = kSocketDescriptor, memory = kMemoryDescriptor;
  Window* window = nullptr;
  pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  Address code_base = 0, code_end = 0, data_end = 0;
  std::atomic<Address> guarded_start = 0, guarded_end = 0;
};

/// Maps its window. False if it cannot.
bool open_connection(Connection& connection);
/// Carries out an Action::map. False if it fails.
bool map_shared(const Connection& connection, const Command& map);
/// Says which loaded file holds the code whose calls it carries.
void set_image(Connection& connection, const dl_phdr_info& image);

// A program's runtime defines these in startup.cpp, and an extension's in attached/.
/// Null if nobody serves this thread's calls.
Connection* current_connection();
void await_reply(const Connection& connection);
/// It does not return from Action::quit, unless there is nothing to end.
void before_command(Connection& connection, const Command& command);
/// If it returns, the call fails.
void lose_grader();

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

/// For a thread that will never return to its `ask`.
void stop_asking();

/// Whether the grader may have closed a page of this range.
bool may_be_guarded(Address start, std::uint64_t bytes);

/// Passes on what the program has printed, without waiting for a thread that is printing.
void flush_output();

}  // namespace workbook::runtime
