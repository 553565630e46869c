// Wraps the C library's reads and writes. Given a closed page, a system call fails where an
// instruction would fault, so the grader is asked first: it judges the access and opens the pages.
#include <dlfcn.h>
#include <sys/types.h>
#include <sys/uio.h>

#include <cstddef>

#include "runtime/client/connection.hpp"

namespace workbook::runtime {
namespace {

void announce(const void* buffer, std::size_t bytes, HostAccess access) {
  if (bytes == 0 || !may_be_guarded(word(buffer), bytes) || is_asking()) return;
  ask(Call::system_call_buffer, {word(buffer), bytes, static_cast<Word>(access)}, current_stack());
}

void announce_all(const iovec* buffers, int count, HostAccess access) {
  for (int i = 0; i < count; ++i) announce(buffers[i].iov_base, buffers[i].iov_len, access);
}

template <typename Function>
Function* library_function(Function*& cache, const char* name) {
  Function* function = __atomic_load_n(&cache, __ATOMIC_RELAXED);
  if (function == nullptr) {
    function = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
    __atomic_store_n(&cache, function, __ATOMIC_RELAXED);
  }
  return function;
}

}  // namespace

// The wrapper takes the symbol by a label, as the library's headers may define the name inline.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WORKBOOK_WRAP(Result, name, parameters, arguments, announcement) \
  WORKBOOK_EXPORT Result wrap_##name parameters __asm__(#name);          \
  Result wrap_##name parameters {                                        \
    static decltype(&wrap_##name) cache = nullptr;                       \
    announcement;                                                        \
    return library_function(cache, #name) arguments;                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

WORKBOOK_WRAP(ssize_t, read, (int file, void* to, size_t bytes), (file, to, bytes),
              announce(to, bytes, HostAccess::store))
WORKBOOK_WRAP(ssize_t, pread, (int file, void* to, size_t bytes, off_t at), (file, to, bytes, at),
              announce(to, bytes, HostAccess::store))
WORKBOOK_WRAP(ssize_t, readv, (int file, const iovec* to, int count), (file, to, count),
              announce_all(to, count, HostAccess::store))
WORKBOOK_WRAP(size_t, fread, (void* to, size_t size, size_t count, void* file),
              (to, size, count, file), announce(to, (size * count), HostAccess::store))
WORKBOOK_WRAP(ssize_t, write, (int file, const void* from, size_t bytes), (file, from, bytes),
              announce(from, bytes, HostAccess::load))
WORKBOOK_WRAP(ssize_t, pwrite, (int file, const void* from, size_t bytes, off_t at),
              (file, from, bytes, at), announce(from, bytes, HostAccess::load))
WORKBOOK_WRAP(ssize_t, writev, (int file, const iovec* from, int count), (file, from, count),
              announce_all(from, count, HostAccess::load))
WORKBOOK_WRAP(size_t, fwrite, (const void* from, size_t size, size_t count, void* file),
              (from, size, count, file), announce(from, (size * count), HostAccess::load))

}  // namespace workbook::runtime
