/// Rewrites valid JSON that Jansson refuses: integers past 64 bits, and repeated keys.
#pragma once

#include "base/text.h"

/// Appends valid JSON text to `mended`, with its tokens left at their lines and columns.
///
/// A large integer becomes a real. A member that repeats an earlier one becomes spaces. One that
/// contradicts an earlier one is left as it is, or with `marks_ambiguous` becomes spaces too, while
/// the earlier value becomes a string of one NUL. Running out of memory sets `mended->failed`.
void assay_json_mend(const char *text, size_t size, bool marks_ambiguous, assay_text *mended);
