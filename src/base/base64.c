// Base64, both ways.
#include "assay/base64.h"

#include "base/text.h"

static const char DIGITS[64] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

assay_status assay_base64_decode(const char *text, size_t length, uint8_t *bytes, size_t *size,
                                 assay_error *error) {
    uint32_t bits = 0, bit_count = 0;
    bool padded = false;
    *size = 0;
    for (size_t at = 0; at < length; at++) {
        const char *digit = memchr(DIGITS, text[at], sizeof DIGITS);
        padded |= text[at] == '=';
        if (!digit && text[at] && strchr("= \t\r\n", text[at]))
            continue;
        if (!digit || padded)
            return assay_fail(error, ASSAY_ERROR_FORMAT, "invalid base64 at character %zu", at + 1);
        bits = bits << 6 | (uint32_t)(digit - DIGITS);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[(*size)++] = (uint8_t)(bits >> bit_count);
        }
    }
    return bit_count < 6 ? ASSAY_OK : assay_fail(error, ASSAY_ERROR_FORMAT, "base64 is cut short");
}

void assay_text_add_base64(assay_text *text, const uint8_t *bytes, size_t size) {
    for (size_t at = 0; at < size; at += 3) {
        const size_t present = ASSAY_MIN(size - at, 3);
        uint32_t group = 0;
        for (size_t byte = 0; byte < present; byte++)
            group |= (uint32_t)bytes[at + byte] << (16 - 8 * byte);
        char quartet[] = "====";
        for (size_t digit = 0; digit <= present; digit++)
            quartet[digit] = DIGITS[group >> (18 - 6 * digit) & 63];
        assay_text_append(text, quartet, 4);
    }
}
