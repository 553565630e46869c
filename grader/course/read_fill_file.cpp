#include <fmt/core.h>

#include <cfloat>

#include "course/data_file.hpp"
#include "course/spec_sections.hpp"
#include "storage/files.hpp"
#include "text/decode.hpp"
#include "text/strings.hpp"

namespace workbook::spec {
namespace {

constexpr std::uint32_t kMostChannels = 4;

std::vector<double> read_value_file(const std::filesystem::path& path) {
  Node item{.kind = Node::Kind::scalar, .file = std::make_shared<std::string>(shown_path(path))};
  std::vector<double> values;
  for (const std::string& line : split_lines(read_text(path))) {
    for (const std::string& word : split_words(replace_all(line, ",", " "))) {
      item.scalar = replace_all(word, "\"", "");
      values.push_back(item.number(-DBL_MAX, DBL_MAX));
    }
    ++item.line;
  }
  return values;
}

/// The size, if it is a plain number that could count a picture's channels; else 0.
std::uint32_t as_channels(const Expression& size) {
  const double value = size.names.empty() ? evaluate(size, nullptr) : 0;
  return value >= 1 && value <= kMostChannels ? static_cast<std::uint32_t>(value) : 0;
}

/// Grey becomes colour, and alpha comes or goes, since editors save a picture in any of these.
void set_channels(DataFile& picture, std::uint32_t wanted, const Node& place) {
  const std::uint32_t has = picture.channels;
  if (wanted == has) return;
  if (wanted > kMostChannels) place.fail("a pixel has at most four channels");
  std::vector<double> values;
  for (std::size_t at = 0; at < picture.values.size(); at += has) {
    const double* pixel = &picture.values[at];
    const auto colour = [&](std::uint32_t channel) { return pixel[has >= 3 ? channel : 0]; };
    if (wanted < 3 && (colour(0) != colour(1) || colour(0) != colour(2))) {
      place.fail(
          "the picture is in colour: give the array a type such as uchar3, or `size: [3, width, "
          "height]`");
    }
    for (std::uint32_t channel = 0; channel < (wanted >= 3 ? 3U : 1U); ++channel)
      values.push_back(colour(channel));
    if (wanted % 2 == 0) values.push_back(has % 2 == 0 ? pixel[has - 1] : picture.white);
  }
  picture.values = std::move(values);
  picture.channels = wanted;
}

void separate_planes(DataFile& picture) {
  const std::size_t pixels = picture.values.size() / picture.channels;
  std::vector<double> planes(picture.values.size());
  for (std::size_t i = 0; i < planes.size(); ++i)
    planes[i % picture.channels * pixels + i / picture.channels] = picture.values[i];
  picture.values = std::move(planes);
  picture.extents.push_back(picture.channels);
}

/// Leaves the values in the array's order, and the extents in its elements.
void lay_out_picture(DataFile& picture, const Parameter& parameter, const Node& place) {
  const std::vector<Expression>& size = parameter.size;
  const auto fields = static_cast<std::uint32_t>(parameter.type.fields.size());
  if (fields > 1 || size.size() == 2) return set_channels(picture, fields, place);
  if (size.size() == 3 && as_channels(size[0]) == 0 && as_channels(size[2]) != 0) {
    set_channels(picture, as_channels(size[2]), place);
    return separate_planes(picture);
  }
  if (size.size() == 3 && as_channels(size[0]) != 0)
    set_channels(picture, as_channels(size[0]), place);
  picture.extents.insert(picture.extents.begin(), picture.channels);
}

}  // namespace

std::string plain_relative_path(const Node& place, const std::string& text) {
  const std::filesystem::path name = std::filesystem::path(text).lexically_normal();
  if (name.is_absolute() || !name.has_filename() || *name.begin() == ".." || name == ".")
    place.fail(fmt::format("\"{}\" must name a file, and stay within its folder", text));
  return name;
}

std::filesystem::path find_cell_file(const Node& node, const std::filesystem::path& folder) {
  const std::filesystem::path name = std::filesystem::path(node.text()).lexically_normal();
  if (name.is_absolute() || *name.begin() == ".." ||
      !std::filesystem::is_regular_file(folder / name)) {
    node.fail(fmt::format("there is no file \"{}\" in {}", node.text(), shown_path(folder)));
  }
  return folder / name;
}

void read_fill_file(const Node& node, const Parameter& parameter, Fill& fill) {
  DataFile data;
  if (!is_data_file(fill.file)) {
    data.values = read_value_file(fill.file);
  } else {
    data = parse_data_file(read_file(fill.file), shown_path(fill.file));
    const std::size_t fields = parameter.type.fields.size();
    if (data.white > 0) {
      lay_out_picture(data, parameter, node.at("file"));
    } else if (fields > 1 && !data.extents.empty() && data.extents.front() == fields) {
      data.extents.erase(data.extents.begin());
    }
    fill.extents = std::move(data.extents);
  }
  if (const Node* scale = node.find("scale")) {
    const double factor = scale->number(-DBL_MAX, DBL_MAX);
    for (double& value : data.values) value *= factor;
  }
  fill.values = std::move(data.values);
}

std::vector<Variable> sizes_from_file(const Parameter& parameter, const Fill& fill) {
  if (fill.extents.empty() || !fill.values) return {};
  std::vector<std::size_t> extents(fill.extents.begin(), fill.extents.end());
  if (parameter.size.size() == 1) extents = {fill.values->size() / parameter.type.fields.size()};
  std::vector<Variable> sizes;
  for (std::size_t i = 0; extents.size() == parameter.size.size() && i < extents.size(); ++i) {
    const std::string& name = parameter.size[i].text;
    if (!is_identifier(name)) continue;
    sizes.push_back(
        {.name = name, .expressions = {parse_expression(std::to_string(extents[i]), fill.origin)}});
  }
  return sizes;
}

}  // namespace workbook::spec
