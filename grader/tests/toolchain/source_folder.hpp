// A folder of sources to compile, for the toolchain's tests.
#pragma once

#include <string>

#include "storage/files.hpp"
#include "tests/support/sandboxes.hpp"
#include "toolchain/compiler.hpp"

namespace workbook::testing {

inline Entry scale_entry(Entry::Kind kind) {
  return {kind, "scale", {{"const float*", "in"}, {"float*", "out"}, {"int", "n"}}};
}

class SourceFolder {
 public:
  std::filesystem::path path(const std::string& name) const { return folder_.path() / name; }

  std::filesystem::path write(const std::string& name, const std::string& text) const {
    write_file(path(name), text);
    return path(name);
  }

  std::filesystem::path script(const std::string& name, const std::string& body) const {
    write_file(path(name), "#!/bin/sh\n" + body + "\n", 0755);
    return path(name);
  }

  CompileRequest program(const std::string& text) const {
    return {.sources = {write("answer.cu", text)}, .shown_as = "answer.cu"};
  }

  CompileRequest cell(const std::string& text, Entry::Kind kind = Entry::Kind::kernel) const {
    CompileRequest request = program(text);
    request.entry = scale_entry(kind);
    return request;
  }

 private:
  TemporaryFolder folder_;
};

/// An installation whose nvcc counts its runs in the file `runs`, and is `body`.
inline std::filesystem::path scripted_nvcc(const SourceFolder& files, const std::string& body) {
  files.write("bin/nvcc.profile", "");
  return files.script("bin/nvcc", "echo >> '" + files.path("runs").string() + "'\n" + body);
}

/// With a cache that lasts one run of the tests, so that they test today's code.
inline Compiled compiled(const CompileRequest& request) {
  static const TemporaryFolder kCache;
  const ScopedVariable cache("WORKBOOK_CACHE", kCache.path());
  return compile(find_toolkit(), request);
}

/// Each finding as "file:line: kind severity: message. advice" on a line.
inline std::string findings_text(const Compiled& result) {
  std::string text;
  for (const Finding& f : result.findings) {
    text += f.where.file + ":" + std::to_string(f.where.line) + ": " +
            std::string(name_of(f.kind)) + " " + std::string(name_of(f.severity)) + ": " +
            f.message + ". " + f.advice + "\n";
  }
  return text;
}

}  // namespace workbook::testing

#define CHECK_MENTIONS(text, words)                        \
  do {                                                     \
    const std::string whole = (text);                      \
    CHECK_MESSAGE(whole.find(words) != whole.npos, whole); \
  } while (false)
