// Looking things up in the table of profiles.
#include "profile/profile.h"

#include "base/common.h"

#include <stdio.h>
#include <stdlib.h>

const char *fakegl_profile_name(size_t index) {
    return index < fakegl_profile_count ? fakegl_profiles[index].name : NULL;
}

const fakegl_profile *fakegl_profile_find(const char *name, bool minimum_limits) {
    for (size_t i = 0; i < fakegl_profile_count; i++) {
        const fakegl_profile *profile = &fakegl_profiles[i];
        if (!name || !*name || strcmp(name, profile->name) == 0)
            return minimum_limits && !profile->is_minimum ? profile + 1 : profile;
    }
    return NULL;
}

assay_status fakegl_profile_resolve(const char *profile, bool minimum_limits, const char **name,
                                    assay_error *error) {
    const fakegl_profile *found = fakegl_profile_find(profile, minimum_limits);
    *name = found ? found->name : NULL;
    if (found)
        return ASSAY_OK;
    char known[sizeof error->message] = "";
    size_t length = 0;
    for (size_t i = 0; i < fakegl_profile_count && length < sizeof known; i++)
        if (!fakegl_profiles[i].is_minimum)
            length += (size_t)snprintf(known + length, sizeof known - length, "%s, ",
                                       fakegl_profiles[i].name);
    return assay_fail(
        error, ASSAY_ERROR_UNSUPPORTED,
        "this Assay has no profile \"%.64s\"; it has %sand each of them with -minimum", profile,
        known);
}

const char *fakegl_process_profile_name(void) {
    return getenv(FAKEGL_PROFILE_VARIABLE);
}

const fakegl_profile *fakegl_process_profile(void) {
    const fakegl_profile *profile = fakegl_profile_find(fakegl_process_profile_name(), false);
    return profile ? profile : fakegl_profiles;
}

/// Whether a context of one version serves a program that asks for another.
static bool serves(const fakegl_version *version, GLenum egl_api, GLint major, GLint minor) {
    while (version && !(version->major == major && version->minor == minor))
        version = version->includes;
    return version && version->egl_api == egl_api;
}

const fakegl_offer *fakegl_profile_choose(const fakegl_profile *profile, GLenum egl_api,
                                          GLint major, GLint minor) {
    const fakegl_offer *chosen = NULL;
    FAKEGL_FOR_EACH_OFFER(offer, profile) {
        if (serves(offer->version, egl_api, major, minor) && !(chosen && profile->is_minimum))
            chosen = offer;
    }
    return chosen;
}

bool fakegl_profile_has_api(const fakegl_profile *profile, GLenum egl_api) {
    FAKEGL_FOR_EACH_OFFER(offer, profile) {
        if (offer->version->egl_api == egl_api)
            return true;
    }
    return false;
}

GLint fakegl_profile_egl_bits(const fakegl_profile *profile) {
    GLint bits = 0;
    FAKEGL_FOR_EACH_OFFER(offer, profile) {
        for (const fakegl_version *version = offer->version; version; version = version->includes)
            bits |= version->egl_bit;
    }
    return bits;
}

bool fakegl_offer_has(const fakegl_offer *offer, fakegl_feature feature) {
    bool has = false;
    for (const fakegl_version *version = offer->version; version; version = version->includes)
        has |= version->feature == feature;
    for (GLint i = 0; i < offer->extensions->count; i++)
        has |= offer->extensions->items[i] == feature;
    return has;
}

bool fakegl_offer_has_glsl(const fakegl_offer *offer, unsigned version) {
    bool has = false;
    for (size_t i = 0; i < FAKEGL_SHORT_LIST; i++)
        has |= offer->version->glsl_versions[i] == version;
    return has && version != 0;
}
