#include "dwarf/sections.hpp"

#include <elf.h>

#include <cstring>

#include "ptx/lexer.hpp"

namespace workbook::dwarf {
namespace {

constexpr int kSymbolShift = 32;

class SectionAssembler {
 public:
  explicit SectionAssembler(std::string_view ptx) : lexer_(ptx) {}

  std::vector<Sections> assemble() && {
    while (!lexer_.at_end()) {
      if (lexer_.take() == ".section") read_section();
    }
    return std::move(files_);
  }

 private:
  void read_section() {
    const std::string name(lexer_.take());
    // nvcc writes .debug_info after the sections that it refers to.
    if (files_.empty() || files_.back().bytes.contains(".debug_info")) {
      files_.emplace_back();
      addresses_.clear();
    }
    std::string& bytes = files_.back().bytes[name];
    lexer_.expect("{");
    while (!lexer_.accept("}")) {
      const std::string_view word = lexer_.take();
      if (lexer_.accept(":")) continue;
      const int size = word == ".b8" ? 1 : word == ".b16" ? 2 : word == ".b32" ? 4 : 8;
      if (size == 8 && word != ".b64") lexer_.fail("expected data");
      do {
        const std::uint64_t value = read_sum();
        for (int byte = 0; byte < size; ++byte) bytes += static_cast<char>(value >> 8 * byte);
      } while (lexer_.accept(","));
    }
  }

  std::uint64_t read_sum() {
    std::uint64_t sum = lexer_.accept("-") ? -read_term() : read_term();
    while (lexer_.peek() == "+" || lexer_.peek() == "-") {
      const bool adds = lexer_.take() == "+";
      sum += adds ? read_term() : -read_term();
    }
    return sum;
  }

  std::uint64_t read_term() {
    if (lexer_.at_number()) return lexer_.take_integer();
    if (lexer_.at_directive()) {  // The start of a section.
      lexer_.take();
      return 0;
    }
    std::vector<std::string>& symbols = files_.back().symbols;
    const auto [known, added] =
        addresses_.try_emplace(lexer_.take_name(), (symbols.size() + 1) << kSymbolShift);
    if (added) symbols.emplace_back(known->first);
    return known->second;
  }

  ptx::Lexer lexer_;
  std::vector<Sections> files_;
  std::map<std::string_view, std::uint64_t> addresses_;
};

}  // namespace

std::string Sections::symbol_at(std::uint64_t address) const {
  const std::uint64_t index = (address >> kSymbolShift) - 1;
  return index < symbols.size() ? symbols[index] : "";
}

std::vector<Sections> assemble_sections(std::string_view ptx) {
  return SectionAssembler(ptx).assemble();
}

std::string elf_image(const Sections& sections) {
  std::string image(sizeof(Elf64_Ehdr), '\0'), names(1, '\0');
  std::vector<Elf64_Shdr> headers(1);
  const auto add = [&](const std::string& name, Elf64_Word type, const std::string& bytes) {
    const auto name_at = static_cast<Elf64_Word>(names.size());
    names += name + '\0';
    headers.push_back({.sh_name = name_at,
                       .sh_type = type,
                       .sh_offset = image.size(),
                       .sh_size = bytes.size(),
                       .sh_addralign = 1});
    image += bytes;
  };
  // Only these: others could send libdw to look for further files.
  for (const char* name : {".debug_info", ".debug_abbrev", ".debug_loc", ".debug_ranges"}) {
    if (sections.bytes.contains(name)) add(name, SHT_PROGBITS, sections.bytes.at(name));
  }
  add(".shstrtab", SHT_STRTAB, names);
  image.resize((image.size() | (alignof(Elf64_Shdr) - 1)) + 1);
  const Elf64_Ehdr header{
      .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
      .e_type = ET_EXEC,
      .e_machine = EM_CUDA,
      .e_version = EV_CURRENT,
      .e_shoff = image.size(),
      .e_ehsize = sizeof(Elf64_Ehdr),
      .e_shentsize = sizeof(Elf64_Shdr),
      .e_shnum = static_cast<Elf64_Half>(headers.size()),
      .e_shstrndx = static_cast<Elf64_Half>(headers.size() - 1)};
  std::memcpy(image.data(), &header, sizeof header);
  return image.append(reinterpret_cast<const char*>(headers.data()),
                      headers.size() * sizeof(Elf64_Shdr));
}

}  // namespace workbook::dwarf
