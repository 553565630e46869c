#include "runtime/client/host_arrays.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <optional>
#include <span>

#include "runtime/client/connection.hpp"
#include "runtime/client/heap.hpp"

namespace workbook::runtime {
namespace {

constinit std::optional<SymbolTable> symbol_table;

/// From its file: the loader keeps only the symbols that it needs.
SymbolTable map_symbols() {
  const int file = open(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  void* mapping = mmap(nullptr, lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (mapping == MAP_FAILED) return {};
  const auto* bytes = static_cast<const char*>(mapping);
  const auto* header = static_cast<const Elf64_Ehdr*>(mapping);
  const auto* sections = reinterpret_cast<const Elf64_Shdr*>(bytes + header->e_shoff);
  for (const Elf64_Shdr& section : std::span(sections, header->e_shnum)) {
    if (section.sh_type != SHT_SYMTAB) continue;
    return {{reinterpret_cast<const Elf64_Sym*>(bytes + section.sh_offset),
             section.sh_size / sizeof(Elf64_Sym)},
            bytes + sections[section.sh_link].sh_offset};
  }
  return {};
}

std::uint64_t static_extent(Address start) {
  const auto [base, end] = executable_extent();
  if (start < base || start >= end) return 0;
  std::uint64_t bytes = 0;
  for (const Elf64_Sym& symbol : executable_symbols().symbols) {
    const std::uint64_t offset = start - base - symbol.st_value;
    if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && offset < symbol.st_size) {
      bytes = std::max(bytes, symbol.st_size - offset);
    }
  }
  return bytes;
}

struct FrameSearch {
  Address start;
  std::uint64_t bytes = 0;
};

_Unwind_Reason_Code stop_above(_Unwind_Context* context, void* data) {
  auto& search = *static_cast<FrameSearch*>(data);
  const Address frame_end = _Unwind_GetCFA(context);
  if (frame_end <= search.start) return _URC_NO_REASON;
  search.bytes = frame_end - search.start;
  return _URC_END_OF_STACK;
}

/// No local array reaches past its function's frame.
std::uint64_t frame_extent(Address start) {
  FrameSearch search{start};
  if (start > word(&search)) _Unwind_Backtrace(stop_above, &search);
  return search.bytes;
}

}  // namespace

SymbolTable executable_symbols() {
  if (!symbol_table) symbol_table = map_symbols();
  return *symbol_table;
}

HostExtent extent_at(Address start) {
  if (const std::uint64_t bytes = heap_allocation_bytes(start))
    return {bytes, HostExtent::Storage::heap};
  if (const std::uint64_t bytes = static_extent(start)) return {bytes};
  return {frame_extent(start), HostExtent::Storage::frame};
}

}  // namespace workbook::runtime
