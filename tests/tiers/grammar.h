/// A small grammar that spells random JSON. In a pattern:
///
///     (a|b|c)   is one of the alternatives; they nest
///     <-4 9>    is a whole number from -4 to 9
///     <0.5 2>   is a number with two decimals
///     #         is a colour, without its quotes
///     $name     is the text of a variable, or else the pattern of a rule
///     '         is a double quote
#pragma once

#include "assay/random.h"
#include "formats/json_file.h"

/// A name and what it stands for. A NULL name ends a list of them.
typedef struct grammar_rule {
    const char *name, *text;
} grammar_rule;

/// What patterns are spelled with.
typedef struct grammar {
    assay_random random;
    const grammar_rule *rules, *variables;
} grammar;

/// Spells a pattern, or fails the test. The caller releases the value.
json_t *grammar_spell(grammar *speaker, const char *pattern);
