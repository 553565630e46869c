// The families of instructions. Each decodes its opcodes, and holds the steps that run them.
#pragma once

#include <initializer_list>
#include <string>

#include "sim/decode/decoder.hpp"

namespace workbook::sim {

using Family = void (*)(Decoder&);

/// An opcode that no other family has is arithmetic, or unknown.
Family family_of(const std::string& opcode);

void decode_arithmetic(Decoder& decoder);
void decode_move(Decoder& decoder);
void decode_address_conversion(Decoder& decoder);
void decode_space_test(Decoder& decoder);
void decode_load(Decoder& decoder);
void decode_store(Decoder& decoder);
void decode_atomic(Decoder& decoder);
void decode_fence(Decoder& decoder);
void decode_barrier(Decoder& decoder);
void decode_shuffle(Decoder& decoder);
void decode_vote(Decoder& decoder);
void decode_match(Decoder& decoder);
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

// Parts that the decoder adds to an instruction.
Instruction arithmetic_instruction(Spelling spelling, std::initializer_list<Operand> operands);
Instruction guard_branch(Operand skipping);
Instruction frame_address_instruction(Operand to, std::uint64_t address);
/// Emits the read, and returns the scratch register that holds it.
Operand read_special_register(Decoder& decoder, const std::string& name);
/// The step for printf, malloc and their kin; null for any other function that is not defined.
Step library_function(const std::string& symbol, const Call& call);

}  // namespace workbook::sim
