// Profiles: the versions, extensions and limits that a driver offers, each set under a name.
//
// A profile never changes, so a program that is given the same one takes the same path in every
// release. docs/driver.md lists them.
#pragma once

#include "assay/error.h"

/// What Assay 0.1 offered, and so the profile of goldens and traces of format 1.
#define FAKEGL_FIRST_PROFILE "es3.0-v1"

/// The environment variable that names the profile of the default driver.
#define FAKEGL_PROFILE_VARIABLE "ASSAY_PROFILE"

/// The name of a profile, by position, or NULL past the last. The first is the default.
ASSAY_API const char *fakegl_profile_name(size_t index);

/// Gives the name of the profile that a driver with this `profile` and `minimum_limits` in its
/// descriptor would offer. It fails if there is none, with a message that lists those there are.
ASSAY_API assay_status fakegl_profile_resolve(const char *profile, bool minimum_limits,
                                              const char **name, assay_error *error);
