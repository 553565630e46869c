// The families of instructions. Each decodes its opcodes, and holds the handlers that run them.
#pragma once

#include <initializer_list>
#include <string>

#include "sim/decode/decoder.hpp"

namespace workbook::sim {

extern const InstructionSet kInstructionSet;

void decode_arithmetic(Decoder& decoder);
void decode_move(Decoder& decoder);
void decode_address_conversion(Decoder& decoder);
void decode_space_test(Decoder& decoder);
void decode_load(Decoder& decoder);
void decode_store(Decoder& decoder);
void decode_atomic(Decoder& decoder);
void decode_cache_policy(Decoder& decoder);
void decode_async_copy(Decoder& decoder);
void decode_texture_fetch(Decoder& decoder);
void decode_texture_query(Decoder& decoder);
void decode_surface_access(Decoder& decoder);
void decode_fence(Decoder& decoder);
void decode_barrier(Decoder& decoder);
void decode_shuffle(Decoder& decoder);
void decode_vote(Decoder& decoder);
void decode_match(Decoder& decoder);
void decode_warp_reduction(Decoder& decoder);
void decode_warp_barrier(Decoder& decoder);
void decode_active_mask(Decoder& decoder);
void decode_branch(Decoder& decoder);
void decode_branch_table(Decoder& decoder);
void decode_exit(Decoder& decoder);
void decode_trap(Decoder& decoder);
void decode_sleep(Decoder& decoder);
void decode_call(Decoder& decoder);
void decode_return(Decoder& decoder);
void decode_stack(Decoder& decoder);

// The parts of an InstructionSet.
Instruction arithmetic_instruction(Decoder& decoder, Spelling spelling,
                                   std::initializer_list<Operand> operands);
Instruction guard_branch(Operand skipping);
Instruction frame_address_instruction(Operand to, Operand offset);
Operand read_special_register(Decoder& decoder, const std::string& name);

/// Takes the state space, ordering, scope and cache hints.
MemoryForm take_memory_form(Decoder& decoder, AccessType type, ptx::Type element);
/// How many operands it has, without the cache policy that may come last.
std::size_t operands_before_policy(const Decoder& decoder);
/// Adds the address as the last operand.
void add_address(Decoder& decoder, Instruction& instruction, MemoryForm& form,
                 const ptx::Operand& address);
/// The handler for printf, malloc and their kin; null for any other function that is not defined.
Handler library_function(const std::string& symbol, const CallForm& call);

}  // namespace workbook::sim
