#include "text/template.hpp"

#include <kainjow/mustache.hpp>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "text/unicode.hpp"

namespace workbook {
namespace {

namespace mustache = kainjow::mustache;

mustache::data template_data(const nlohmann::json& value) {
  if (value.is_null() || (value.is_string() && value.get<std::string>().empty())) return false;
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number()) return value.dump();
  mustache::data data(value.is_array() ? mustache::data::type::list : mustache::data::type::object);
  for (const auto& member : value.items()) {
    if (value.is_array()) {
      data.push_back(template_data(member.value()));
    } else {
      data.set(member.key(), template_data(member.value()));
    }
  }
  return data;
}

std::string render(std::string_view text, const nlohmann::json& values,
                   const mustache::mustache::escape_handler& escape) {
  mustache::mustache parsed{std::string(text)};
  if (!parsed.is_valid()) throw std::logic_error("a bad template: " + parsed.error_message());
  parsed.set_custom_escape(escape);
  return parsed.render(template_data(values));
}

}  // namespace

std::string render_html(std::string_view text, const nlohmann::json& values) {
  return render(text, values, [](const std::string& value) {
    return mustache::html_escape(terminal_safe(value));
  });
}

std::string fill_template(std::string_view text, const std::map<std::string, std::string>& values) {
  return render(text, values, [](const std::string& value) { return value; });
}

}  // namespace workbook
