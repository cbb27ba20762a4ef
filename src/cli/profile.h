/// Goldens name the profile that they were drawn under, and a check offers the same.
#pragma once

#include "command.h"

#include "fakegl/profile.h"
#include "golden/suite.h"

/// The row of --profile, for a `const char *` member of a command's settings.
#define CLI_PROFILE_OPTION(settings, member, default_choice)                                       \
    {                                                                                              \
        .name = "profile", .type = CLI_TEXT, .offset = offsetof(settings, member),                 \
        .value = "NAME",                                                                           \
        .help = "The versions, extensions and limits that the driver offers, such as es3.0-bare. " \
                "Default: " default_choice "."                                                     \
    }

/// The profile of the goldens at `stem`, as a static name; NULL if there are none, or they cannot
/// be read, which their case reports. Fails if they name one that this release lacks.
assay_status cli_stored_profile(const char *stem, const char **name, assay_error *error);

/// Has the case store the name of its profile with any goldens that it writes.
void cli_store_profile(golden_case *test, const char *name);
