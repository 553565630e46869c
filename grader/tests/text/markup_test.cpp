#include "text/markup.hpp"

#include <doctest/doctest.h>

#include "text/template.hpp"

namespace workbook {

TEST_CASE("markup in text stays text") {
  CHECK(html_escaped("<a href='x'>&\"") == "&lt;a href=&#39;x&#39;&gt;&amp;&quot;");
  CHECK(html_escaped("\x1b[31m").find('\x1b') == std::string::npos);
  CHECK(url_escaped("a b#?:é") == "a%20b%23%3F%3A%C3%A9");
  CHECK(markdown_escaped("[a](b)|<i>") == R"(\[a\]\(b\)\|\<i\>)");
  CHECK(markdown_escaped("a\n# b").find('\n') == std::string::npos);
  CHECK(markdown_block("````\n# b") == "`````text\n````\n# b\n`````\n");
}

TEST_CASE("a template's blanks are filled once, and other braces stay") {
  CHECK(fill_template("{{a}} ${{ b }} {{{c}}}", {{"a", "{{c}}"}, {"c", "3"}}) ==
        "{{c}} ${{ b }} {3}");
}

}  // namespace workbook
