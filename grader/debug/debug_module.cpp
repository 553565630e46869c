#include "debug/debug_module.hpp"

#include <utility>

#include "ptx/parser.hpp"

namespace workbook::debug {

DebugModule::DebugModule(ModuleSource source, SourceTexts texts, dwarf::DebugInfo info)
    : source_(std::move(source)),
      texts_(std::move(texts)),
      info_(std::move(info)),
      ptx_(ptx::parse(source_.ptx)),
      functions_(ptx_.functions.size()) {
  source_.for_debugger = true;
  info_.types.push_back({dwarf::Type::Kind::boolean, "bool", 1});
  for (std::uint32_t i = 0; i < ptx_.variables.size(); ++i)
    variables_.emplace(ptx_.variables[i].symbol, i);
  for (const dwarf::Function& function : info_.functions) {
    descriptions_.emplace(function.symbol, &function);
    for (const dwarf::Variable& variable : function.variables) note_if_shared(variable);
  }
  for (const dwarf::Variable& variable : info_.globals) note_if_shared(variable);
}

void DebugModule::note_if_shared(const dwarf::Variable& variable) {
  if (variable.locations.size() != 1) return;
  const std::optional<std::uint32_t> index = variable_named(variable.locations[0].name);
  if (index && ptx_.variables[*index].space == ptx::Space::shared)
    shared_.emplace(*index, SharedVariable{variable.name, variable.type});
}

const FunctionMap& DebugModule::function(std::uint32_t index) const {
  std::unique_ptr<FunctionMap>& map = functions_.at(index);
  if (!map) map = std::make_unique<FunctionMap>(map_function(*this, index));
  return *map;
}

const std::vector<CppToken>& DebugModule::tokens_of(const std::string& file) const {
  const auto [known, added] = tokens_.try_emplace(file);
  if (const auto text = texts_.find(file); added && text != texts_.end())
    known->second = code_tokens(text->second);
  return known->second;
}

const dwarf::Function* DebugModule::description_of(const std::string& symbol) const {
  const auto found = descriptions_.find(symbol);
  return found == descriptions_.end() ? nullptr : found->second;
}

std::optional<std::uint32_t> DebugModule::variable_named(const std::string& symbol) const {
  const auto found = variables_.find(symbol);
  return found == variables_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace workbook::debug
