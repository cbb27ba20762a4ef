// The versions of the libraries that text rests on, as they are at run time.
#include "assay/text.h"

#include <fribidi.h>
#include <hb.h>
#include <stdio.h>
#include <unicode/uversion.h>

void assay_text_libraries(assay_text_library libraries[ASSAY_TEXT_LIBRARY_COUNT]) {
    assay_text_library fribidi = {"FriBidi"}, harfbuzz = {"HarfBuzz"}, icu = {"ICU"};
    sscanf(fribidi_version_info, "%*[^0-9]%31s", fribidi.version); // "(GNU FriBidi) 1.0.8\n..."
    snprintf(harfbuzz.version, sizeof harfbuzz.version, "%s", hb_version_string());
    UVersionInfo numbers;
    u_getVersion(numbers);
    u_versionToString(numbers, icu.version);
    libraries[0] = fribidi;
    libraries[1] = harfbuzz;
    libraries[2] = icu;
}
