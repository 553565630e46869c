#include "extension/preprocessed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <utility>

#include "text/strings.hpp"
#include "toolchain/nvcc/flags.hpp"

namespace workbook::extension {
namespace {

/// A line such as `# 12 "a.cu" 2 3`.
struct Marker {
  int line = 0;
  std::string_view quoted_file;
  bool is_system = false;
};

std::optional<Marker> marker_in(std::string_view line) {
  Marker marker;
  const std::size_t open = line.find('"'), close = line.rfind('"');
  if (!line.starts_with("# ") || open >= close ||
      std::from_chars(line.data() + 2, line.data() + open, marker.line).ec != std::errc())
    return std::nullopt;
  marker.quoted_file = line.substr(open, close + 1 - open);
  marker.is_system = line.find('3', close) != std::string_view::npos;
  return marker;
}

/// A run of lines of the user's own, after a marker.
struct Stretch {
  std::size_t offset = 0;  ///< In the own text.
  int first_row = 0;       ///< Likewise.
  Preprocessed::Place place;
};

std::optional<std::size_t> index_among(const std::vector<ObjectRecord::File>& files,
                                       const std::string& spelling) {
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (std::ranges::count(files[i].spellings, spelling) > 0) return i;
  }
  return std::nullopt;
}

std::vector<Stretch> part_lines(Preprocessed& parts, std::string_view output,
                                const std::vector<ObjectRecord::File>& files) {
  std::vector<Stretch> stretches;
  std::map<std::string_view, std::optional<std::size_t>> known_files;
  std::optional<std::size_t> own_file;
  int rows = 0;
  for (std::size_t at = 0, end = 0; at < output.size(); at = end + 1) {
    end = std::min(output.find('\n', at), output.size());
    const std::string_view line = output.substr(at, end - at);
    if (const std::optional<Marker> marker = marker_in(line)) {
      const auto [known, is_new] = known_files.try_emplace(marker->quoted_file);
      if (is_new) {
        const std::string spelling = join(split_quoted(marker->quoted_file), " ");
        known->second = index_among(files, spelling);
        if (!known->second) parts.library_files.insert(spelling);
      }
      own_file = known->second;
      if (!own_file) continue;
      parts.own_text += fmt::format("# {} {}{}\n", marker->line, marker->quoted_file,
                                    marker->is_system ? " 3" : "");
      stretches.push_back(
          {parts.own_text.size(),
           ++rows + 1,
           {*own_file, marker->line, marker->is_system, {}, parts.library_text.size()}});
      continue;
    }
    const bool is_directive =
        line.starts_with("#define ") || line.starts_with("#undef ") || line.starts_with("#include");
    if (own_file) {
      if (is_directive) parts.directives.emplace_back(line);
      parts.own_text.append(is_directive ? "" : line).push_back('\n');
      ++rows;
    } else if (!is_directive && !trim(line).empty()) {
      parts.library_text.append(line).push_back('\n');
    }
  }
  return stretches;
}

/// In the libraries' macros, __LINE__ follows __FILE__ closely, as a number or as a string. The
/// user's own __LINE__ is a value of the program like any other.
void find_line_numbers(Preprocessed& parts, const std::vector<ObjectRecord::File>& files) {
  constexpr std::size_t kFarthest = 12;
  const bool user_says_line = std::ranges::any_of(
      files, [](const auto& file) { return file.text.find("__LINE__") != std::string::npos; });
  std::size_t reach = 0;
  for (std::size_t i = 0; i < parts.tokens.size(); ++i) {
    std::string_view text = parts.tokens[i].text;
    Preprocessed::Place& place = parts.places[i];
    if (text.starts_with('"')) {
      const std::filesystem::path ending =
          std::filesystem::path(files[place.file].path).extension();
      if (text.find(ending.native()) != std::string_view::npos) reach = i + kFarthest;
      text = text.substr(1, text.size() - 2);
    }
    int number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (i >= reach || error != std::errc() || end != text.data() + text.size()) continue;
    reach = 0;
    if (place.line > 0 && number >= place.line && (place.from_library_macro || !user_says_line))
      place.line_number_after = number - place.line;
  }
}

}  // namespace

Preprocessed::Preprocessed(std::string_view output, const std::vector<ObjectRecord::File>& files) {
  const std::vector<Stretch> stretches = part_lines(*this, output, files);
  std::size_t stretch = 0;
  std::vector<std::string_view> pragmas;
  for (const CppToken& token : code_tokens(own_text)) {
    if (token.in_directive) {
      const std::string_view rest = std::string_view(own_text).substr(token.offset);
      if (rest.starts_with("#pragma")) pragmas.push_back(rest.substr(0, rest.find('\n')));
      continue;
    }
    while (stretch + 1 < stretches.size() && stretches[stretch + 1].offset <= token.offset)
      ++stretch;
    Place place = stretches[stretch].place;
    place.line =
        static_cast<int>(std::int64_t{place.line} + token.line - stretches[stretch].first_row);
    place.pragmas = std::exchange(pragmas, {});
    tokens.push_back(token);
    places.push_back(std::move(place));
  }
  find_line_numbers(*this, files);
}

std::string Preprocessed::text_wherever(std::size_t token) const {
  const std::optional<int> after = places[token].line_number_after;
  return after ? fmt::format("__LINE__ + {}", *after) : std::string(tokens[token].text);
}

bool Preprocessed::has_read(std::string_view header) const {
  const std::string ending = fmt::format("/{}", header);
  return std::ranges::any_of(library_files, [&](auto& file) { return file.ends_with(ending); });
}

}  // namespace workbook::extension
