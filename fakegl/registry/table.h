// The call table: every GL function, described well enough to check, store, print and repeat it.
//
// generate.py writes its rows from Khronos' registry. They are in order of name, and nothing that
// is stored depends on that order.
#pragma once

#include "call_ids.h"
#include "fakegl/record.h"

/// One argument or result. Enums, booleans and names are integers; a GLsync is a pointer.
typedef union fakegl_argument {
    int64_t integer;
    float real;
    void *pointer;
    fakegl_proc procedure;
} fakegl_argument;

/// What a value, or each element behind a pointer, is.
typedef enum fakegl_scalar {
    FAKEGL_SCALAR_NONE,
    FAKEGL_SCALAR_BYTE,
    FAKEGL_SCALAR_BOOLEAN,
    FAKEGL_SCALAR_INT,
    FAKEGL_SCALAR_UINT,
    FAKEGL_SCALAR_INT64,
    FAKEGL_SCALAR_FLOAT,
    FAKEGL_SCALAR_BITFIELD,
    FAKEGL_SCALAR_ENUM,
    FAKEGL_SCALAR_PRIMITIVE,   ///< An enum in which 0 is GL_POINTS.
    FAKEGL_SCALAR_FACTOR,      ///< An enum in which 0 is GL_ZERO.
    FAKEGL_SCALAR_INT_OR_ENUM, ///< A GLint that usually holds an enum.
    FAKEGL_SCALAR_LOCATION,    ///< Of a uniform; each driver has its own.
    FAKEGL_SCALAR_BLOCK_INDEX, ///< Of a uniform block; likewise.
    FAKEGL_SCALAR_SYNC,
    FAKEGL_SCALAR_PROCEDURE,
} fakegl_scalar;

/// What is behind a pointer, and how much of it.
typedef enum fakegl_shape {
    FAKEGL_SHAPE_VALUE,       ///< Not a pointer.
    FAKEGL_SHAPE_ARRAY,       ///< `factor` elements, times the argument `counter` if there is one.
    FAKEGL_SHAPE_NEW_NAMES,   ///< Such an array, which the call fills with names.
    FAKEGL_SHAPE_CLEAR_VALUE, ///< Four elements for a colour buffer, or else one.
    FAKEGL_SHAPE_STRING,      ///< Terminated, unless the argument `counter` gives its length.
    FAKEGL_SHAPE_STRINGS,     ///< `counter` strings.
    FAKEGL_SHAPE_PIXELS,      ///< As the unpack state lays them out, or an offset into its buffer.
    FAKEGL_SHAPE_COMPRESSED,  ///< `counter` bytes, or an offset into the unpack buffer.
    FAKEGL_SHAPE_READBACK,    ///< Room for pixels, or an offset into the pack buffer.
    FAKEGL_SHAPE_INDICES,     ///< A draw's indices, or an offset into the element array.
    FAKEGL_SHAPE_ATTRIBUTE,   ///< A client-side array that later draws read, or an offset.
    FAKEGL_SHAPE_OUTPUT,      ///< Room for the answer to a query, which `counter` may bound.
    FAKEGL_SHAPE_UNUSED,      ///< An address that means nothing outside this process.
} fakegl_shape;

/// The description of an argument or a result.
typedef struct fakegl_parameter {
    const char *name;
    fakegl_scalar scalar;
    fakegl_shape shape;
    fakegl_object_type object; ///< What it names, if anything.
    int8_t counter;            ///< The position of the argument that counts elements, or -1.
    uint8_t factor;
} fakegl_parameter;

/// Families of calls.
typedef enum fakegl_call_flag {
    FAKEGL_FLAG_DRAWS = 1 << 0,
    FAKEGL_FLAG_CLEARS = 1 << 1,
    FAKEGL_FLAG_SETS_STATE = 1 << 2,
    FAKEGL_FLAG_DELETES = 1 << 3,
    FAKEGL_FLAG_TESTS_NAME = 1 << 4,    ///< glIs*, to which a dead name is a fair question.
    FAKEGL_FLAG_SURVIVES_LOSS = 1 << 5, ///< Works as usual on a lost context.
} fakegl_call_flag;

/// One row of the table.
typedef struct fakegl_function {
    const char *name;          ///< Without an extension's suffix.
    const char *registry_name; ///< What an ES 3.0 driver calls it.
    /// Calls any driver's function of this type.
    fakegl_argument (*invoke)(fakegl_proc proc, const fakegl_argument *arguments);
    const fakegl_parameter *parameters;
    fakegl_parameter result;
    uint8_t parameter_count;
    uint8_t flags;           ///< Of `fakegl_call_flag`.
    uint16_t name_arguments; ///< A bit for each argument that passes names in.
} fakegl_function;

/// The table, by `fakegl_call_id`.
extern const fakegl_function fakegl_functions[FAKEGL_CALL_COUNT];

/// An enumerant.
typedef struct fakegl_named_enum {
    uint32_t value;
    const char *name;
} fakegl_named_enum;

/// The enumerants from 0x100 up, in order of value.
extern const fakegl_named_enum fakegl_enums[];
/// Their number.
extern const size_t fakegl_enum_count;

/// "GL_TEXTURE_2D", or NULL for a value that has no name, or several as 0 and 1 do.
const char *fakegl_enum_name(uint32_t value);

/// The function of this plain name, or FAKEGL_CALL_COUNT.
fakegl_call_id fakegl_find_function(const char *name);

/// How much a draw asks for.
typedef struct fakegl_draw_size {
    uint32_t first; ///< For glDrawArrays*.
    uint32_t vertices, instances;
} fakegl_draw_size;

/// Reads that from the arguments of a draw that raised no error.
fakegl_draw_size fakegl_size_of_draw(fakegl_call_id id, const fakegl_argument *arguments);

/// How many bytes one value of this kind takes in an array.
size_t fakegl_scalar_size(fakegl_scalar scalar);

/// How many bytes are behind an array, a clear value or a string that was passed to a valid call.
size_t fakegl_array_size(const fakegl_function *function, const fakegl_argument *arguments,
                         size_t position);

/// Whether `fakegl_array_size` can tell the size of this shape.
static inline bool fakegl_shape_is_array(fakegl_shape shape) {
    return shape == FAKEGL_SHAPE_ARRAY || shape == FAKEGL_SHAPE_NEW_NAMES ||
           shape == FAKEGL_SHAPE_CLEAR_VALUE || shape == FAKEGL_SHAPE_STRING ||
           shape == FAKEGL_SHAPE_COMPRESSED;
}
