/// Certifying a gem from a test.
#pragma once

#include "assay/certify.h"
#include "gem.h"
#include "support/test.h"

/// Runs the check `only`, or all, on the gem with a fault. The caller destroys the certificate.
assay_certificate *certify(gem_fault fault, const char *only, uint32_t timeout_ms);
