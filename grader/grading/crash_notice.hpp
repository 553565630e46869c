// A reference runs in the grader's own process. If it crashes, the grader ends by saying whose
// fault that was.
#pragma once

#include <string>

namespace workbook {

/// While it lives, a fatal signal on this thread prints `text` and exits with kExitError.
class CrashNotice {
 public:
  explicit CrashNotice(std::string text);
  CrashNotice(const CrashNotice&) = delete;
  CrashNotice& operator=(const CrashNotice&) = delete;
  ~CrashNotice();

 private:
  std::string text_;
};

}  // namespace workbook
