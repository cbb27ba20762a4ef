// Encodes PNG many times faster than a general compressor can, for the frames of a running program.
//
// Each row is stored as its difference from the row above. That leaves small numbers and runs of
// one pixel, so a Huffman code that is fixed in advance serves, and nothing is searched for.
#include "png_chunks.h"

#include <libdeflate.h>

enum {
    PIXEL_SIZE = 4,
    /// Pixels are tested for a run this many bytes at a time.
    BLOCK_SIZE = 16,
    LONGEST_RUN = 256,
    FILTER_UP = 2,

    // Of deflate, RFC 1951.
    END_OF_BLOCK = 256,
    SYMBOLS = 286,
    DISTANCE_SYMBOLS = 4,
    LONGEST_CODE = 11,
    /// The tables and all else that is not rows take less.
    OVERHEAD = 512,
};

typedef uint8_t block __attribute__((vector_size(BLOCK_SIZE)));

/// Bits in the order that they are written, above a byte that says how many they are.
typedef uint32_t code;

typedef struct coder {
    code symbols[SYMBOLS];
    code pairs[1 << 16]; ///< Of two bytes.
    code runs[LONGEST_RUN / BLOCK_SIZE + 1];
} coder;

typedef struct bit_writer {
    uint8_t *at;
    uint64_t pending;
    uint32_t count;
} bit_writer;

static code make_code(uint32_t bits, uint32_t count) {
    return bits << 8 | count;
}

static code join(code first, code second) {
    return first + make_code((second >> 8) << (uint8_t)first, (uint8_t)second);
}

/// At most 56 bits may be put between two flushes.
static inline void put(bit_writer *writer, code bits) {
    writer->pending |= (uint64_t)(bits >> 8) << writer->count;
    writer->count += (uint8_t)bits;
}

static inline void flush(bit_writer *writer) {
    memcpy(writer->at, &writer->pending, sizeof writer->pending);
    writer->at += writer->count / 8;
    writer->pending >>= writer->count & ~7u;
    writer->count %= 8;
}

static inline void write_code(bit_writer *writer, code bits) {
    put(writer, bits);
    flush(writer);
}

/// Together these use up the code space exactly, as decoders demand.
static uint32_t length_of(uint32_t symbol) {
    if (symbol > END_OF_BLOCK)
        return symbol == 257 ? 10 : symbol == 284 ? 5 : symbol >= 280 && symbol < 284 ? 8 : 9;
    const int size = symbol == END_OF_BLOCK ? INT8_MAX : __builtin_abs((int8_t)symbol);
    return size == 0   ? 2
           : size < 2  ? 4
           : size < 4  ? 5
           : size < 8  ? 6
           : size < 16 ? 7
           : size < 32 ? 9
                       : LONGEST_CODE;
}

/// Huffman codes are written from their top bit down.
static code reversed(uint32_t bits, uint32_t count) {
    uint32_t turned = 0;
    for (uint32_t at = 0; at < count; at++)
        turned |= (bits >> at & 1) << (count - 1 - at);
    return make_code(turned, count);
}

/// A copy of `size` bytes, 11 or more, from one pixel back.
static code run_code(const coder *codes, uint32_t size) {
    const uint32_t past_least = size - 3, extra = 29 - (uint32_t)__builtin_clz(past_least);
    const code length = join(codes->symbols[257 + 4 * extra + (past_least >> extra)],
                             make_code(past_least & ((1u << extra) - 1), extra));
    return join(length, make_code(1, 1));
}

static void make_codes(coder *codes) {
    for (uint32_t length = 1, next = 0; length <= LONGEST_CODE; length++, next *= 2)
        for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++)
            if (length_of(symbol) == length)
                codes->symbols[symbol] = reversed(next++, length);
    for (uint32_t pair = 0; pair < ASSAY_COUNT(codes->pairs); pair++)
        codes->pairs[pair] = join(codes->symbols[pair & UINT8_MAX], codes->symbols[pair >> 8]);
    codes->runs[0] = make_code(0, 0);
    for (uint32_t blocks = 1; blocks < ASSAY_COUNT(codes->runs); blocks++)
        codes->runs[blocks] = run_code(codes, blocks * BLOCK_SIZE);
}

/// The lengths of the codes are themselves written in a code: here, four plain bits each.
static void write_tables(bit_writer *writer) {
    enum {
        LENGTH_SYMBOLS = 19,
        REPEATING_SYMBOLS = 3 ///< Unused, and listed first.
    };
    write_code(writer, make_code(1 | 2 << 1, 3)); // The last block, with codes of its own.
    write_code(
        writer,
        make_code((SYMBOLS - 257) | (DISTANCE_SYMBOLS - 1) << 5 | (LENGTH_SYMBOLS - 4) << 10, 14));
    for (uint32_t at = 0; at < LENGTH_SYMBOLS; at++)
        write_code(writer, make_code(at < REPEATING_SYMBOLS ? 0 : 4, 3));
    for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++)
        write_code(writer, reversed(length_of(symbol), 4));
    for (uint32_t distance = 1; distance <= DISTANCE_SYMBOLS; distance++)
        write_code(writer, reversed(distance >= PIXEL_SIZE - 1, 4));
}

static inline void write_pixel(bit_writer *writer, const coder *codes, uint32_t pixel) {
    put(writer, codes->pairs[pixel & UINT16_MAX]);
    write_code(writer, codes->pairs[pixel >> 16]);
}

static bit_writer write_row(bit_writer writer, const coder *codes, const uint8_t *row,
                            size_t size) {
    uint64_t repeated = 0;
    uint32_t run = 0;
    size_t at = 0;
    write_code(&writer, codes->symbols[FILTER_UP]);
    for (; at + BLOCK_SIZE <= size; at += BLOCK_SIZE) {
        uint64_t halves[2];
        memcpy(halves, row + at, sizeof halves);
        if (((halves[0] ^ repeated) | (halves[1] ^ repeated)) == 0 && at > 0) {
            if (++run == LONGEST_RUN / BLOCK_SIZE) {
                write_code(&writer, codes->runs[run]);
                run = 0;
            }
            continue;
        }
        write_code(&writer, codes->runs[run]);
        run = 0;
        write_pixel(&writer, codes, (uint32_t)halves[0]);
        write_pixel(&writer, codes, (uint32_t)(halves[0] >> 32));
        write_pixel(&writer, codes, (uint32_t)halves[1]);
        write_pixel(&writer, codes, (uint32_t)(halves[1] >> 32));
        repeated = halves[1] >> 32 << 32 | halves[1] >> 32;
    }
    write_code(&writer, codes->runs[run]);
    for (; at < size; at++)
        write_code(&writer, codes->symbols[row[at]]);
    return writer;
}

static void subtract(uint8_t *difference, const uint8_t *row, const uint8_t *above, size_t size) {
    size_t at = 0;
    for (block a, b; at + BLOCK_SIZE <= size; at += BLOCK_SIZE) {
        memcpy(&a, row + at, sizeof a);
        memcpy(&b, above + at, sizeof b);
        a -= b;
        memcpy(difference + at, &a, sizeof a);
    }
    for (; at < size; at++)
        difference[at] = (uint8_t)(row[at] - above[at]);
}

/// Writes a zlib stream, and returns its end. `line` has room for a row and its filter.
static uint8_t *compress(const assay_image *image, const coder *codes, uint8_t *line,
                         uint8_t *out) {
    const size_t size = (size_t)image->width * PIXEL_SIZE;
    bit_writer writer = {mempcpy(out, "\x78\x01", 2)};
    write_tables(&writer);
    uint32_t checksum = 1;
    line[0] = FILTER_UP;
    for (size_t y = 0; y < image->height; y++) {
        const uint8_t *row = image->pixels + y * size;
        if (y == 0)
            memcpy(line + 1, row, size);
        else
            subtract(line + 1, row, row - size, size);
        checksum = libdeflate_adler32(checksum, line, 1 + size);
        writer = write_row(writer, codes, line + 1, size);
    }
    write_code(&writer, codes->symbols[END_OF_BLOCK]);
    return assay_png_write_field(writer.at + (writer.count > 0), checksum);
}

static void write_file(const assay_image *image, const coder *codes, uint8_t *line,
                       assay_bytes *png) {
    static const uint8_t rgba_in_8_bits[] = {8, 6, 0, 0, 0};
    uint8_t *chunk = mempcpy(png->items, ASSAY_PNG_SIGNATURE, strlen(ASSAY_PNG_SIGNATURE));
    uint8_t *end = assay_png_write_field(assay_png_chunk_data(chunk), image->width);
    end = mempcpy(assay_png_write_field(end, image->height), rgba_in_8_bits, sizeof rgba_in_8_bits);
    chunk = assay_png_close_chunk(chunk, "IHDR", end);
    chunk = assay_png_close_chunk(chunk, "IDAT",
                                  compress(image, codes, line, assay_png_chunk_data(chunk)));
    png->count =
        (size_t)(assay_png_close_chunk(chunk, "IEND", assay_png_chunk_data(chunk)) - png->items);
}

assay_status assay_png_encode_quickly(const assay_image *image, assay_texels texels,
                                      const assay_image_digest *digest, assay_bytes *encoded,
                                      assay_error *error) {
    ASSAY_TRY(assay_image_check_size(image->width, image->height, error));
    const size_t line_size = 1 + (size_t)image->width * PIXEL_SIZE;
    coder *codes = assay_reallocate(NULL, sizeof *codes + line_size, 1);
    bool is_encoded =
        codes && ASSAY_RESERVE(encoded, OVERHEAD + line_size * image->height * LONGEST_CODE / 8);
    if (is_encoded) {
        make_codes(codes);
        write_file(image, codes, (uint8_t *)(codes + 1), encoded);
        is_encoded = assay_png_add_chunks(encoded, texels, (size_t)image->width * image->height,
                                          digest, ASSAY_PNG_QUICK_LEVEL);
    }
    assay_free(codes);
    return is_encoded ? ASSAY_OK : assay_fail_memory(error);
}
