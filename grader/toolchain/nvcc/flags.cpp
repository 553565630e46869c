#include "toolchain/nvcc/flags.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"
#include "toolchain/words.hpp"

namespace workbook {
namespace {

struct NvccOption {
  std::string_view name, short_name;
  bool takes_value;
  NvccRole role;
};

constexpr NvccOption kNvccOptions[] = {
#define NVCC_OPTION(name, short_name, takes_value, role) \
  {name, short_name, takes_value, NvccRole::role},
#include "toolchain/nvcc/options.def"
#undef NVCC_OPTION
};

const NvccOption* option_named(std::string_view name) {
  for (const NvccOption& option : kNvccOptions) {
    if (name == option.name || name == option.short_name) return &option;
  }
  return nullptr;
}

/// As in -Iinclude, -lm and -O3.
bool has_value_attached(std::string_view word) {
  if (word.size() < 3) return false;
  const std::string_view option = word.substr(0, 2);
  if (word == "-m64" || is_one_of(option, {"-I", "-L", "-l", "-D", "-U"})) return true;
  return is_one_of(option, {"-O", "-t"}) && word[2] >= '0' && word[2] <= '9';
}

bool is_host_option(std::string_view word) {
  return is_one_of(word.substr(0, 2), {"-f", "-W", "-O"}) ||
         is_one_of(word, {"-pthread", "-pedantic", "-rdynamic", "-pipe", "-ggdb", "-g3"}) ||
         std::ranges::any_of(Words{"-march=", "-mtune=", "-mcpu=", "-mavx", "-msse", "-mfma"},
                             [&](const std::string& start) { return word.starts_with(start); });
}

bool defines_a_macro(std::string_view text) {
  const std::string_view name = text.substr(0, text.find('='));
  return !name.empty() && (name[0] < '0' || name[0] > '9') &&
         std::ranges::all_of(name,
                             [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

/// nvcc reads -DA=1,B=2 as two macros. Where that makes no sense, the comma is part of the value.
Words macros_in(const std::string& value) {
  Words pieces = split(value, ',');
  if (value.find("\\,") == std::string::npos && std::ranges::all_of(pieces, defines_a_macro))
    return pieces;
  return {replace_all(value, "\\,", ",")};
}

}  // namespace

NvccFlags::NvccFlags(const Words& words) { take_all(words); }

void NvccFlags::take_all(std::span<const std::string> words) {
  while (!words.empty()) {
    const std::size_t taken = take(words);
    if (taken == 0 && words[0].starts_with('-')) {
      flags_.push_back({words[0]});
    } else if (taken == 0 && !words[0].empty()) {
      files.push_back(words[0]);
    }
    words = words.subspan(std::max<std::size_t>(taken, 1));
  }
}

void NvccFlags::take_options_file(const std::string& file) {
  constexpr int kDeepest = 16;
  if (++open_options_files_ > kDeepest) throw Error("the options file " + file + " names itself");
  take_all(split_quoted(read_file(file)));
  --open_options_files_;
}

std::size_t NvccFlags::take(std::span<const std::string> words) {
  const std::string& word = words.front();
  const std::size_t equals = word.find('=');
  const NvccOption* option = option_named(std::string_view(word).substr(0, equals));
  std::optional<std::string> value;
  if (option != nullptr && equals != std::string::npos) {
    value = word.substr(equals + 1);
  } else if (option == nullptr && has_value_attached(word)) {
    option = option_named(std::string_view(word).substr(0, 2));
    value = word.substr(2);
  } else if (option == nullptr) {
    if (!is_host_option(word)) return 0;
    flags_.push_back({word, std::nullopt, NvccRole::host});
    return 1;
  }
  const bool value_follows = option->takes_value && !value;
  if (value_follows && words.size() < 2) throw Error(word + " needs a value");
  if (value_follows) value = words[1];
  if (value && !option->takes_value) throw Error(word.substr(0, equals) + " takes no value");
  if (option->name == "--options-file") {
    for (const std::string& file : split(value.value_or(""), ',')) take_options_file(file);
  } else {
    flags_.push_back({std::string(option->name), std::move(value), option->role});
  }
  return value_follows ? 2 : 1;
}

void NvccFlags::remove(std::string_view name) {
  std::erase_if(flags_, [&](const Flag& flag) { return flag.name == name; });
}

bool NvccFlags::has(std::string_view name) const {
  return std::ranges::any_of(flags_, [&](const Flag& flag) { return flag.name == name; });
}

bool NvccFlags::has(NvccRole role) const { return !words(role).empty(); }

std::string NvccFlags::last(std::string_view name) const {
  std::string value;
  for (const Flag& flag : flags_) {
    if (flag.name == name) value = flag.value.value_or("");
  }
  return value;
}

Words NvccFlags::list(std::string_view name) const {
  // nvcc pastes a tool's options into a shell's command, so spaces part them too.
  const char* separators = name.ends_with("-options") ? ", \t" : ",";
  Words values;
  for (const Flag& flag : flags_) {
    if (flag.name == name) values = values + split_quoted(flag.value.value_or(""), separators);
  }
  return values;
}

Words NvccFlags::words(std::optional<NvccRole> role) const {
  Words words;
  for (const Flag& flag : flags_) {
    if (role && flag.role != *role) continue;
    words.push_back(flag.name);
    if (flag.value) words.push_back(*flag.value);
  }
  return words;
}

Words NvccFlags::preprocessor_options() const {
  Words options;
  for (const Flag& flag : flags_) {
    const std::string value = flag.value.value_or("");
    if (flag.name == "--include-path") {
      std::error_code missing;
      const bool is_one = std::filesystem::exists(value, missing);
      for (const std::string& folder : is_one ? Words{value} : split(value, ',')) {
        if (!folder.empty()) options.push_back("-I" + folder);
      }
    } else if (flag.name == "--define-macro" || flag.name == "--undefine-macro") {
      const char* option = flag.name == "--define-macro" ? "-D" : "-U";
      for (const std::string& macro : macros_in(value)) options.push_back(option + macro);
    }
  }
  return options;
}

bool NvccFlags::is_relocatable() const {
  return has("--device-c") || last("--relocatable-device-code") == "true";
}

Words nvcc_option_names() {
  Words names;
  for (const NvccOption& option : kNvccOptions) {
    names.emplace_back(option.name);
    names.emplace_back(option.short_name);
  }
  return names;
}

Words split_quoted(std::string_view text, std::string_view separators) {
  Words words(1);
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\' && quote != '\'' && i + 1 < text.size()) {
      words.back() += text[++i];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else if (quote == 0 && separators.find(c) != std::string_view::npos) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return words;
}

}  // namespace workbook
