// Certifies a gem.
#include "certify_gem.h"

assay_certificate *certify(gem_fault fault, const char *only, uint32_t timeout_ms) {
    gem_renderer renderer;
    gem_renderer_init(&renderer, fault);
    assay_error error;
    assay_certificate *certificate;
    const assay_certify_desc desc = {&renderer.specimen, only, timeout_ms, &error};
    assert_ok(assay_certify(&desc, &certificate), &error);
    return certificate;
}
