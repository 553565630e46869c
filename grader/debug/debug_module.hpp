// A module of a -G build, with what its DWARF and its source say of it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "debug/function_map.hpp"
#include "device/device.hpp"
#include "text/cpp_lexer.hpp"

namespace workbook::debug {

/// The texts of the student's files, by the names that findings give them.
using SourceTexts = std::map<std::string, std::string>;

class DebugModule {
 public:
  /// Throws ptx::ParseError. The indices of `info` are in range.
  DebugModule(ModuleSource source, SourceTexts texts, dwarf::DebugInfo info);
  DebugModule(const DebugModule&) = delete;
  DebugModule& operator=(const DebugModule&) = delete;

  /// To load for a debugger.
  const ModuleSource& source() const { return source_; }
  const ptx::Module& ptx() const { return ptx_; }
  const dwarf::DebugInfo& info() const { return info_; }
  const dwarf::Type& type(dwarf::TypeId id) const { return info_.types[id]; }
  dwarf::TypeId boolean_type() const { return info_.types.size() - 1; }

  /// Made when first asked for.
  const FunctionMap& function(std::uint32_t index) const;
  const std::vector<CppToken>& tokens_of(const std::string& file) const;

  const dwarf::Function* description_of(const std::string& symbol) const;
  std::optional<std::uint32_t> variable_named(const std::string& symbol) const;

  struct SharedVariable {
    std::string name;
    dwarf::TypeId type = 0;
  };
  /// By their indices in the module.
  const std::map<std::uint32_t, SharedVariable>& shared_variables() const { return shared_; }

 private:
  void note_if_shared(const dwarf::Variable& variable);

  ModuleSource source_;
  SourceTexts texts_;
  dwarf::DebugInfo info_;
  ptx::Module ptx_;
  std::map<std::string, const dwarf::Function*> descriptions_;
  std::map<std::string, std::uint32_t> variables_;
  std::map<std::uint32_t, SharedVariable> shared_;
  mutable std::vector<std::unique_ptr<FunctionMap>> functions_;
  mutable std::map<std::string, std::vector<CppToken>> tokens_;
};

}  // namespace workbook::debug
