// Profiles: all that a driver offers, under one name. table.c has the rows.
//
// Programs choose their code by what they are offered, so a profile never changes once it is
// released. All of it is static: a pointer to any part can be kept, and compared.
#pragma once

#include "assay/error.h"
#include "fakegl/profile.h"
#include "profile/limits.h"
#include "profile/rules.h"
#include "registry/features.h"

enum {
    /// Room in a list of features, GLSL versions or offers. A zero ends one that is shorter.
    FAKEGL_SHORT_LIST = 4
};

/// A version of an API.
typedef struct fakegl_version {
    GLenum egl_api; ///< As eglBindAPI takes it.
    GLint egl_bit;  ///< In EGL_RENDERABLE_TYPE.
    GLint major, minor;
    const char *name;                 ///< "OpenGL ES 3.0".
    const char *string, *glsl_string; ///< For glGetString.
    fakegl_feature feature;
    const struct fakegl_version *includes;     ///< The earlier one whose programs it runs, or NULL.
    uint16_t glsl_versions[FAKEGL_SHORT_LIST]; ///< As `#version` gives them, rising.
    unsigned rules;                            ///< Of `fakegl_rule`.
} fakegl_version;

/// Extensions, in the order in which they are listed to the program.
typedef struct fakegl_extensions {
    const fakegl_feature *items;
    GLint count;
    const char *string; ///< Their names, each followed by a space.
} fakegl_extensions;

/// One kind of context.
typedef struct fakegl_offer {
    const fakegl_version *version;
    const fakegl_extensions *extensions;
    const fakegl_limits *limits;
    const fakegl_parts *extras; ///< What works although no feature brings it, or NULL.
} fakegl_offer;

/// What EGL lists.
typedef struct fakegl_egl_offer {
    const char *apis;
    const char *client_extensions, *display_extensions;
} fakegl_egl_offer;

/// A row of the table.
typedef struct fakegl_profile {
    const char *name;
    /// It has the lowest limits, and a request gets the earliest that serves it, not the latest.
    bool is_minimum;
    const fakegl_egl_offer *egl;
    unsigned rules;                         ///< Of `fakegl_rule`; beside those of each version.
    fakegl_offer offers[FAKEGL_SHORT_LIST]; ///< For each API, by rising version.
} fakegl_profile;

/// The table. Each profile is followed by its minimum form; the first is the default.
extern const fakegl_profile fakegl_profiles[];
/// How many rows it has.
extern const size_t fakegl_profile_count;

/// The profile of this name, or its minimum form if that is asked for. NULL and "" name the
/// default. NULL if there is none.
const fakegl_profile *fakegl_profile_find(const char *name, bool minimum_limits);

/// The name that the environment gives the default driver's profile, or NULL.
const char *fakegl_process_profile_name(void);

/// That profile, for the EGL calls that name no display. With a wrong name no display can be
/// made, and this is the default one.
const fakegl_profile *fakegl_process_profile(void);

/// The context that a request for this version gets, or NULL if none serves it.
const fakegl_offer *fakegl_profile_choose(const fakegl_profile *profile, GLenum egl_api,
                                          GLint major, GLint minor);

/// Whether some context of the profile is of this API.
bool fakegl_profile_has_api(const fakegl_profile *profile, GLenum egl_api);

/// The EGL_RENDERABLE_TYPE of its configurations.
GLint fakegl_profile_egl_bits(const fakegl_profile *profile);

/// Whether a context includes this version, or lists this extension.
bool fakegl_offer_has(const fakegl_offer *offer, fakegl_feature feature);

/// Whether its shaders may be of this version of GLSL, such as 300.
bool fakegl_offer_has_glsl(const fakegl_offer *offer, unsigned version);

/// Visits the offers of a profile.
#define FAKEGL_FOR_EACH_OFFER(offer, profile)                                                      \
    for (const fakegl_offer *(offer) = (profile)->offers;                                          \
         (offer) < (profile)->offers + FAKEGL_SHORT_LIST && (offer)->version; (offer)++)
