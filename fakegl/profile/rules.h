// Where a context behaves otherwise than OpenGL ES 3.0 says, in ways that no missing call or
// enumerant expresses. Code asks for the rule, and never for the version that has it.
#pragma once

/// A set of these is an `unsigned`.
typedef enum fakegl_rule {
    // Of OpenGL ES 2.0.
    FAKEGL_RULE_NO_TRANSPOSING = 1 << 0,        ///< glUniformMatrix* cannot transpose.
    FAKEGL_RULE_NARROW_ATTRIBUTES = 1 << 1,     ///< No vertex array holds 32-bit integers.
    FAKEGL_RULE_CLAMPED_COLORS = 1 << 2,        ///< Blend and clear colours are clamped when set.
    FAKEGL_RULE_SATURATE_SOURCE_ONLY = 1 << 3,  ///< GL_SRC_ALPHA_SATURATE is no destination factor.
    FAKEGL_RULE_UNSIZED_IMAGES = 1 << 4,        ///< gl[Copy]TexImage* take unsized formats.
    FAKEGL_RULE_DEPTH_IS_LUMINANCE = 1 << 5,    ///< Also in sized formats; and it can be filtered.
    FAKEGL_RULE_CUBE_SEAMS = 1 << 6,            ///< No filter crosses the edge of a face.
    FAKEGL_RULE_LATE_MINIFYING = 1 << 7,        ///< Some filters magnify for half a level more.
    FAKEGL_RULE_MIPMAPS_OF_NOTHING = 1 << 8,    ///< glGenerateMipmap ignores an empty 2D texture.
    FAKEGL_RULE_ANY_LEVEL_IS_TARGET = 1 << 9,   ///< Also outside a complete mipmap chain.
    FAKEGL_RULE_ONE_TARGET_SIZE = 1 << 10,      ///< Attachments must be of one size.
    FAKEGL_RULE_SEPARATE_STENCIL = 1 << 11,     ///< Depth and stencil may be two images.
    FAKEGL_RULE_NO_UNSIZED_RGB16F = 1 << 12,    ///< Such an image cannot be drawn to.
    FAKEGL_RULE_FLOATS_READ_AS_BYTES = 1 << 13, ///< glReadPixels may convert them.
    /// Framebuffer 0 has no attachments to ask about, and one that is missing is GL_INVALID_ENUM.
    FAKEGL_RULE_ONLY_REAL_ATTACHMENTS = 1 << 14,

    // Of the first profile, whose goldens and traces may rest on them.
    /// gl[Copy]TexImage* take some formats and types together that no specification pairs.
    FAKEGL_RULE_LAX_FORMATS = 1 << 15,
    FAKEGL_RULE_SRGB_NEEDS_ALPHA = 1 << 16, ///< An RGB8 surface cannot be sRGB.
    FAKEGL_RULE_FEWER_PROBES = 1 << 17,     ///< Anisotropy is rounded to the nearest, and not up.
    FAKEGL_RULE_UNSIZED_FLOATS = 1 << 18,   ///< In ES 2.0, glTexImage2D does not take GL_RGBA32F.
} fakegl_rule;
