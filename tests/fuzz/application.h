/// An application on the fake GPU that lasts as long as a fuzzer runs.
#pragma once

#include "assay/fake_driver.h"

#include <stdio.h>
#include <stdlib.h>

/// Aborts with the message unless `status` is ASSAY_OK.
static inline void fuzz_require(assay_status status, const assay_error *error) {
    if (status == ASSAY_OK)
        return;
    fprintf(stderr, "%s\n", error->message);
    abort();
}

/// Makes it at the first call.
static inline assay_application *fuzz_application(void) {
    static assay_error error;
    static assay_driver driver;
    static assay_application *application;
    if (application)
        return application;
    fuzz_require(assay_fake_driver_open(&(fakegl_driver_desc){&error, .threads = 1}, &driver),
                 &error);
    const assay_application_desc desc = {.device = {.get_proc_address = driver.get_proc_address,
                                                    .display = driver.display,
                                                    .width = 16,
                                                    .height = 16,
                                                    .error = &error}};
    fuzz_require(assay_application_create(&desc, &application), &error);
    return application;
}
