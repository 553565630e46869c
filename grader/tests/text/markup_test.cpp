#include "text/markup.hpp"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "text/template.hpp"

namespace workbook {

TEST_CASE("markup in text stays text") {
  CHECK(url_escaped("a b#?:é") == "a%20b%23%3F%3A%C3%A9");
  CHECK(markdown_escaped("[a](b)|<i>") == R"(\[a\]\(b\)\|\<i\>)");
  CHECK(markdown_escaped("a\n# b").find('\n') == std::string::npos);
  CHECK(markdown_block("````\n# b") == "`````text\n````\n# b\n`````\n");
}

TEST_CASE("a template is filled once, and only HTML is escaped") {
  CHECK(fill_template("{{a}} { {{c}} }", {{"a", "<{{c}}>"}, {"c", "3"}}) == "<{{c}}> { 3 }");
  CHECK(render_html("{{a}}{{{b}}}", {{"a", "<a href='x'>&\"\x1b\xFF"}, {"b", "<br>"}}) ==
        "&lt;a href=&apos;x&apos;&gt;&amp;&quot;\\x1b\uFFFD<br>");
  CHECK(render_html("{{#a}}{{.}},{{/a}}{{#b}}no{{/b}}", {{"a", {0, 2}}, {"b", ""}}) == "0,2,");
}

}  // namespace workbook
