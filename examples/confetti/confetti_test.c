// Certifies the renderer from a test of one's own.
#include "confetti.h"

#include <assay/certify.h>
#include <stdio.h>

int main(void) {
    assay_certificate *certificate;
    assay_certify(&(assay_certify_desc){.specimen = &confetti_specimen}, &certificate);
    fputs(assay_certificate_text(certificate), stdout);
    const bool passed = assay_certificate_passed(certificate);
    assay_certificate_destroy(certificate);
    return passed ? 0 : 1;
}
