// nvcc's command line, in any of the spellings that nvcc takes.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace workbook {

enum class NvccRole {
  no_object,  ///< Asks for something other than an object or a program, which nvcc itself makes.
  read,       ///< We act on it ourselves.
  ignored,    ///< It is about machine code or nvcc's own files, or every build has it anyway.
  passed,     ///< To nvcc, as it is.
  host,       ///< g++'s own, such as -fopenmp, which people type without -Xcompiler.
};

/// Options are asked for by their long names, such as "--output-file".
class NvccFlags {
 public:
  NvccFlags() = default;
  /// An option that we do not know is passed to nvcc, which may be newer than our table.
  explicit NvccFlags(const std::vector<std::string>& words);

  /// Takes the option that `words` start with, and returns how many words it has: 0 if it is none
  /// of nvcc's. Throws Error if its value is missing.
  std::size_t take(std::span<const std::string> words);
  void remove(std::string_view name);

  bool has(std::string_view name) const;
  bool has(NvccRole role) const;
  /// Empty if it is not given.
  std::string last(std::string_view name) const;
  /// Of an option whose values may each be a list, as in -Xcompiler -Wall,-O2.
  std::vector<std::string> list(std::string_view name) const;
  /// Those options as words again, with long names.
  std::vector<std::string> words(std::optional<NvccRole> role = std::nullopt) const;
  /// -D, -U and -I, in their order, for g++.
  std::vector<std::string> preprocessor_options() const;
  bool is_relocatable() const;

  std::vector<std::string> files;

 private:
  struct Flag {
    std::string name;
    std::optional<std::string> value;
    NvccRole role = NvccRole::passed;
  };

  void take_all(std::span<const std::string> words);
  void take_options_file(const std::string& file);

  std::vector<Flag> flags_;
  int open_options_files_ = 0;
};

/// Both names of each option.
std::vector<std::string> nvcc_option_names();

/// As a shell splits words, heeding quotes and backslashes, but at any of `separators`.
std::vector<std::string> split_quoted(std::string_view text,
                                      std::string_view separators = " \t\r\n");

}  // namespace workbook
