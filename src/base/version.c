// The release number, which the build supplies.
#include "assay/api.h"

const char *assay_version(void) {
    return ASSAY_VERSION;
}
