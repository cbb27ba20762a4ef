// A SPIR-V module as glslang writes it, indexed by id. It is trusted, so it is not validated.
#pragma once

#include "glsl/glslang.h"
#include "glsl/types.h"

#include <spirv/unified1/spirv.h>

/// The words of one instruction; the first holds its length and its opcode.
typedef const uint32_t *fakegl_spirv_instruction;

/// All that the module says about one id.
typedef struct fakegl_spirv_id {
    fakegl_spirv_instruction definition;
    const char *name;              ///< Never NULL.
    const fakegl_spirv_type *type; ///< The type itself, that of the value, or the one pointed to.
    const uint32_t *constant;      ///< The bits of each scalar, if it is a constant.

    // For a global variable.
    SpvStorageClass storage;
    const fakegl_glsl_signature *signature; ///< Never NULL.
    bool has_location;
    uint32_t location;
    bool is_flat;
    bool is_centroid;
    bool is_invariant;
    bool is_used;              ///< Named by main, or by a function that main calls.
    bool is_written_by_callee; ///< By a function other than main.
} fakegl_spirv_id;

/// A module. It lives in the arena that it was read into.
typedef struct fakegl_spirv_module {
    fakegl_spirv_id *ids;
    uint32_t id_count;
    uint32_t *globals; ///< The ids of the variables outside functions.
    uint32_t global_count;
    uint32_t main;
} fakegl_spirv_module;

/// Reads a translation, whose names it changes in place. False if there is no memory.
bool fakegl_spirv_read(assay_arena *arena, const fakegl_glsl_translation *translation,
                       fakegl_spirv_module *module);

/// The variable or the parameter that a pointer points into.
uint32_t fakegl_spirv_root(const fakegl_spirv_module *module, uint32_t pointer);

/// The pointer that an instruction writes through, or 0. A call is not looked into.
uint32_t fakegl_spirv_written_pointer(fakegl_spirv_instruction instruction);

/// An instruction's opcode.
static inline SpvOp fakegl_spirv_op(fakegl_spirv_instruction instruction) {
    return (SpvOp)(instruction[0] & SpvOpCodeMask);
}

/// An instruction's words, the first included.
static inline uint32_t fakegl_spirv_length(fakegl_spirv_instruction instruction) {
    return instruction[0] >> SpvWordCountShift;
}

/// The instruction after this one.
static inline fakegl_spirv_instruction fakegl_spirv_next(fakegl_spirv_instruction instruction) {
    return instruction + fakegl_spirv_length(instruction);
}

/// Whether a global is one of GLSL's own, such as gl_Position.
static inline bool fakegl_spirv_is_built_in(const fakegl_spirv_id *global) {
    return strncmp(global->name, "gl_", 3) == 0;
}
