// Types as they are written: names, array sizes, structures, precisions and qualifiers.
#include "glsl/check/checker.h"

enum {
    MAX_ARRAY_LENGTH = 1 << 16,
    MAX_MEMBERS = 4096,
};

/// The first qualifier outside `allowed`, or NULL.
static const char *find_excess(const glsl_qualifiers *has, glsl_qualifier_set allowed) {
    const struct {
        glsl_qualifier_set group;
        bool is_there;
        const char *name;
    } qualifiers[] = {
        {GLSL_MAY_BE_CONST, has->is_const, "const"},
        {GLSL_MAY_HAVE_STORAGE, has->storage, glsl_kind_text(has->storage)},
        {GLSL_MAY_INTERPOLATE, has->interpolation, glsl_kind_text(has->interpolation)},
        {GLSL_MAY_INTERPOLATE, has->is_centroid, "centroid"},
        {GLSL_MAY_BE_INVARIANT, has->is_invariant, "invariant"},
        {GLSL_MAY_HAVE_PRECISION, has->precision, "given a precision"},
        {GLSL_MAY_HAVE_LOCATION, has->has_location, "given a location"},
        {GLSL_MAY_HAVE_PACKING, has->packing, "shared, packed or std140"},
        {GLSL_MAY_HAVE_ORDER, has->order, "row_major or column_major"},
    };
    for (size_t i = 0; i < ASSAY_COUNT(qualifiers); i++)
        if (qualifiers[i].is_there && !(allowed & qualifiers[i].group))
            return qualifiers[i].name;
    return NULL;
}

void glsl_limit_qualifiers(glsl_checker *checker, const glsl_qualifiers *qualifiers,
                           glsl_qualifier_set allowed, const char *subject) {
    const char *excess = find_excess(qualifiers, allowed);
    if (excess)
        GLSL_FAIL(checker, qualifiers->place, "%s cannot be %s%s", subject,
                  qualifiers->storage && excess == glsl_kind_text(qualifiers->storage) ? "declared "
                                                                                       : "",
                  excess);
}

/// Where the present scope keeps the default precision of a type; NULL if it has no precision.
static uint8_t *default_precision(glsl_checker *checker, const glsl_type *type) {
    glsl_defaults *defaults = &checker->scope.defaults;
    const glsl_sampling sampling = type->sampling;
    if (type->shape == GLSL_SAMPLER)
        return &defaults->samplers[sampling.texel_kind][sampling.shape][sampling.is_shadow];
    if (glsl_is_made_of(type, GLSL_FLOATS))
        return &defaults->floats;
    return glsl_is_made_of(type, GLSL_INTEGERS) ? &defaults->integers : NULL;
}

glsl_precision glsl_check_precision(glsl_checker *checker, const glsl_qualifiers *qualifiers,
                                    const glsl_type *type, glsl_place place) {
    type = glsl_without_array(type);
    const uint8_t *usual = default_precision(checker, type);
    if (!usual && qualifiers->precision)
        glsl_require(checker->compilation, qualifiers->place, GLSL_RULE_IDLE_PRECISION);
    if (!usual)
        return GLSL_NO_PRECISION;
    if (qualifiers->precision)
        return qualifiers->precision;
    if (*usual == GLSL_NO_PRECISION)
        GLSL_FAIL(checker, place,
                  "this %s has no precision: give it one, or write 'precision mediump %s;' above",
                  type->name, type->shape == GLSL_SAMPLER ? type->name : "float");
    return *usual;
}

void glsl_check_default_precision(glsl_checker *checker, glsl_declaration *declaration) {
    const glsl_qualifiers *qualifiers = &declaration->qualifiers;
    const glsl_type *type = glsl_check_specifier(checker, &declaration->specifier);
    glsl_limit_qualifiers(checker, qualifiers, GLSL_MAY_HAVE_PRECISION, "a default precision");
    if (!qualifiers->precision)
        GLSL_FAIL(checker, qualifiers->place, "expected lowp, mediump or highp");
    if (type->shape != GLSL_SAMPLER && !glsl_is_scalar(type, GLSL_FLOATS | GLSL_INTS))
        GLSL_FAIL(checker, declaration->specifier.place,
                  "only float, int and samplers have a default precision, not %s", type->name);
    *default_precision(checker, type) = (uint8_t)qualifiers->precision;
}

const glsl_type *glsl_apply_brackets(glsl_checker *checker, const glsl_type *type,
                                     glsl_brackets brackets) {
    if (!brackets.are_present)
        return type;
    if (type->shape == GLSL_ARRAY || type->shape == GLSL_VOID)
        GLSL_FAIL(checker, brackets.place, "there are no arrays of %s",
                  type->shape == GLSL_ARRAY ? "arrays" : "void");
    if (!brackets.size)
        return glsl_array_type(checker->job, type, 0);
    const int64_t length = glsl_check_constant_integer(checker, brackets.size, "an array's size");
    if (length < 1 || length > MAX_ARRAY_LENGTH)
        GLSL_FAIL(checker, brackets.size->place, "an array has from 1 to %d elements, not %lld",
                  MAX_ARRAY_LENGTH, (long long)length);
    return glsl_array_type(checker->job, type, (uint32_t)length);
}

void glsl_check_complete(glsl_checker *checker, const glsl_type *type,
                         const glsl_declarator *declarator) {
    const char *name = declarator->name ? declarator->name->text : "a parameter";
    if (type->shape == GLSL_VOID)
        GLSL_FAIL(checker, declarator->place, "'%s' cannot be void", name);
    if (type->shape == GLSL_ARRAY && type->length == 0)
        GLSL_FAIL(checker, declarator->place, "the array '%s' needs a size", name);
}

typedef ASSAY_ARRAY(glsl_member) member_list;

static void check_member_qualifiers(glsl_checker *checker, const glsl_qualifiers *qualifiers,
                                    bool is_in_block) {
    if (!is_in_block)
        glsl_limit_qualifiers(checker, qualifiers, GLSL_MAY_HAVE_PRECISION, "a structure's member");
    const bool repeats_storage = qualifiers->storage == GLSL_TOKEN_UNIFORM;
    glsl_limit_qualifiers(checker, qualifiers,
                          GLSL_MAY_HAVE_PRECISION | GLSL_MAY_HAVE_ORDER |
                              (repeats_storage ? GLSL_MAY_HAVE_STORAGE : 0),
                          "a block's member");
}

/// Adds the members of one declaration. `mark` is on the names of those before them.
static void add_members(glsl_checker *checker, glsl_declaration *declaration, glsl_order order,
                        uint32_t mark, member_list *members) {
    const glsl_qualifiers *qualifiers = &declaration->qualifiers;
    if (declaration->specifier.members)
        GLSL_FAIL(checker, declaration->specifier.place,
                  "a structure cannot be defined inside a structure or a block");
    const glsl_type *base = glsl_check_specifier(checker, &declaration->specifier);
    for (const glsl_declarator *each = declaration->declarators; each; each = each->next) {
        const glsl_type *type = glsl_apply_brackets(checker, base, each->brackets);
        glsl_check_complete(checker, type, each);
        if (each->initializer)
            GLSL_FAIL(checker, each->place, "a member cannot have an initializer");
        if (each->name->mark == mark)
            GLSL_FAIL(checker, each->place, "there are two members named '%s'", each->name->text);
        if (strncmp(each->name->text, "gl_", 3) == 0)
            GLSL_FAIL(checker, each->place, "names that start with gl_ are reserved");
        each->name->mark = mark;
        const glsl_member member = {each->name->text, type,
                                    glsl_check_precision(checker, qualifiers, type, each->place),
                                    qualifiers->order ? qualifiers->order : order};
        GLSL_PUSH(checker->job, members, member);
    }
}

const glsl_type *glsl_check_members(glsl_checker *checker, const glsl_specifier *specifier,
                                    glsl_packing packing, glsl_order order) {
    const uint32_t mark = ++checker->latest_mark;
    member_list members = {0};
    for (glsl_declaration *each = specifier->members; each; each = each->next) {
        check_member_qualifiers(checker, &each->qualifiers, specifier->is_block);
        add_members(checker, each, order, mark, &members);
    }
    const glsl_type *type = glsl_structure_type(
        checker->job, specifier->name ? specifier->name->text : "struct",
        GLSL_KEEP_ITEMS(checker->job, &members), (uint32_t)members.count, packing);
    if (type->leaf_count > MAX_MEMBERS)
        GLSL_FAIL(checker, specifier->place,
                  "'%s' has more than %d members, with those of the structures in it", type->name,
                  MAX_MEMBERS);
    uint32_t depth = type->depth - 1;
    glsl_descend(checker->compilation, specifier->place, &depth);
    return type;
}

static const glsl_type *named_type(glsl_checker *checker, const glsl_specifier *specifier) {
    const glsl_word *name = specifier->name;
    if (name->type)
        return name->type;
    if (!name->symbol)
        GLSL_FAIL(checker, specifier->place, "%s has no type '%s', and the shader declares none",
                  checker->language->version->title, name->text);
    if (name->symbol->kind != GLSL_SYMBOL_TYPE)
        GLSL_FAIL(checker, specifier->place, "'%s' is not a type", name->text);
    return name->symbol->type;
}

const glsl_type *glsl_check_specifier(glsl_checker *checker, glsl_specifier *specifier) {
    const glsl_type *type =
        specifier->members
            ? glsl_check_members(checker, specifier, GLSL_NO_PACKING, GLSL_INHERITED_ORDER)
            : named_type(checker, specifier);
    if (specifier->members && specifier->name)
        glsl_declare(checker, specifier->name, specifier->place,
                     (glsl_symbol){GLSL_SYMBOL_TYPE, .type = type});
    if (specifier->brackets.are_present)
        glsl_require(checker->compilation, specifier->brackets.place, GLSL_RULE_SIZE_AFTER_TYPE);
    return glsl_apply_brackets(checker, type, specifier->brackets);
}
