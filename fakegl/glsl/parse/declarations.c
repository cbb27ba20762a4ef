// The grammar of declarations: qualifiers, types, variables, blocks and functions.
#include "glsl/literal.h"
#include "glsl/parse/parser.h"

/// Qualifiers have to come in this order, and one of each at most.
typedef enum qualifier_rank {
    NO_QUALIFIER,
    RANK_LAYOUT,
    RANK_INVARIANT,
    RANK_INTERPOLATION,
    RANK_CENTROID,
    RANK_CONST,
    RANK_STORAGE,
    RANK_PRECISION,
} qualifier_rank;

static qualifier_rank rank_of(glsl_token_kind kind) {
    switch (kind) {
    case GLSL_TOKEN_LAYOUT: return RANK_LAYOUT;
    case GLSL_TOKEN_INVARIANT: return RANK_INVARIANT;
    case GLSL_TOKEN_FLAT:
    case GLSL_TOKEN_SMOOTH: return RANK_INTERPOLATION;
    case GLSL_TOKEN_CENTROID: return RANK_CENTROID;
    case GLSL_TOKEN_CONST: return RANK_CONST;
    case GLSL_TOKEN_ATTRIBUTE:
    case GLSL_TOKEN_VARYING:
    case GLSL_TOKEN_UNIFORM:
    case GLSL_TOKEN_IN:
    case GLSL_TOKEN_OUT:
    case GLSL_TOKEN_INOUT: return RANK_STORAGE;
    case GLSL_TOKEN_LOWP:
    case GLSL_TOKEN_MEDIUMP:
    case GLSL_TOKEN_HIGHP: return RANK_PRECISION;
    default: return NO_QUALIFIER;
    }
}

bool glsl_sees_declaration(const glsl_parser *parser) {
    const glsl_token_kind first = parser->at->kind;
    if (first != GLSL_TOKEN_TYPE && first != GLSL_TOKEN_NAME)
        return first == GLSL_TOKEN_STRUCT || first == GLSL_TOKEN_PRECISION ||
               rank_of(first) != NO_QUALIFIER;
    const glsl_token_kind after = glsl_past_brackets(parser->at + 1)->kind;
    return first == GLSL_TOKEN_TYPE ? after != GLSL_TOKEN_OPEN
                                    : after == GLSL_TOKEN_NAME || after == GLSL_TOKEN_RESERVED;
}

static uint32_t parse_layout_value(glsl_parser *parser) {
    glsl_expect(parser, GLSL_TOKEN_ASSIGN);
    if (!glsl_sees(parser, GLSL_TOKEN_NUMBER))
        glsl_unexpected(parser, "an integer");
    const glsl_literal literal = glsl_read_literal(parser->compilation, *parser->at);
    if (literal.kind == FAKEGL_GLSL_FLOAT)
        glsl_unexpected(parser, "an integer");
    parser->at++;
    return literal.value.bits;
}

// layout-item = "location" "=" NUMBER | NAME
static void parse_layout_item(glsl_parser *parser, glsl_qualifiers *qualifiers) {
    const glsl_token name = glsl_expect(parser, GLSL_TOKEN_NAME);
    if (glsl_token_is(name, "location")) {
        qualifiers->has_location = true;
        qualifiers->location = parse_layout_value(parser);
    } else if (glsl_token_is(name, "shared")) {
        qualifiers->packing = GLSL_SHARED;
    } else if (glsl_token_is(name, "packed")) {
        qualifiers->packing = GLSL_PACKED;
    } else if (glsl_token_is(name, "std140")) {
        qualifiers->packing = GLSL_STD140;
    } else if (glsl_token_is(name, "column_major")) {
        qualifiers->order = GLSL_COLUMN_MAJOR;
    } else if (glsl_token_is(name, "row_major")) {
        qualifiers->order = GLSL_ROW_MAJOR;
    } else {
        glsl_fail(parser->compilation, name.place, "%s has no layout qualifier '%s'",
                  parser->compilation->unit->language.version->title, name.word->text);
    }
}

// layout = "layout" "(" layout-item { "," layout-item } ")", of which the keyword has been read
static void parse_layout(glsl_parser *parser, glsl_qualifiers *qualifiers) {
    glsl_expect(parser, GLSL_TOKEN_OPEN);
    do
        parse_layout_item(parser, qualifiers);
    while (glsl_accept(parser, GLSL_TOKEN_COMMA));
    glsl_expect(parser, GLSL_TOKEN_CLOSE);
}

static void parse_qualifier(glsl_parser *parser, glsl_qualifiers *qualifiers) {
    const glsl_token_kind kind = parser->at++->kind;
    switch (rank_of(kind)) {
    case RANK_LAYOUT: parse_layout(parser, qualifiers); break;
    case RANK_INVARIANT: qualifiers->is_invariant = true; break;
    case RANK_INTERPOLATION: qualifiers->interpolation = kind; break;
    case RANK_CENTROID: qualifiers->is_centroid = true; break;
    case RANK_CONST: qualifiers->is_const = true; break;
    case RANK_STORAGE: qualifiers->storage = kind; break;
    default: qualifiers->precision = GLSL_LOWP + (kind - GLSL_TOKEN_LOWP); break;
    }
}

// qualifiers = [ layout ] [ "invariant" ] [ "flat" | "smooth" ] [ "centroid" ] [ "const" ]
//              [ STORAGE ] [ PRECISION ]
static glsl_qualifiers parse_qualifiers(glsl_parser *parser) {
    glsl_qualifiers qualifiers = {.place = parser->at->place};
    glsl_token latest = {0};
    bool has_layout = false;
    while (rank_of(parser->at->kind) != NO_QUALIFIER) {
        const glsl_token next = *parser->at;
        if (rank_of(next.kind) > rank_of(latest.kind))
            latest = next;
        else if (next.kind == GLSL_TOKEN_LAYOUT && !has_layout)
            glsl_require(parser->compilation, next.place, GLSL_RULE_LATE_LAYOUT);
        else
            glsl_fail(parser->compilation, next.place, "'%s' cannot come after '%s'",
                      next.word->text, latest.word->text);
        has_layout |= next.kind == GLSL_TOKEN_LAYOUT;
        parse_qualifier(parser, &qualifiers);
    }
    return qualifiers;
}

// declarator = NAME brackets [ "=" assignment ]
static glsl_declarator *parse_declarator(glsl_parser *parser) {
    const glsl_token name = glsl_expect(parser, GLSL_TOKEN_NAME);
    glsl_declarator *declarator = GLSL_NODE(parser, glsl_declarator);
    *declarator = (glsl_declarator){name.word, name.place, glsl_parse_brackets(parser)};
    if (glsl_accept(parser, GLSL_TOKEN_ASSIGN))
        declarator->initializer = glsl_parse_assignment(parser);
    return declarator;
}

// declarators = declarator { "," declarator } ";"
static glsl_declarator *parse_declarators(glsl_parser *parser) {
    glsl_declarator *first = parse_declarator(parser);
    for (glsl_declarator *last = first; glsl_accept(parser, GLSL_TOKEN_COMMA); last = last->next)
        last->next = parse_declarator(parser);
    glsl_expect(parser, GLSL_TOKEN_SEMICOLON);
    return first;
}

static glsl_declaration *parse_head(glsl_parser *parser);

// members = "{" head declarators { head declarators } "}"
static glsl_declaration *parse_members(glsl_parser *parser) {
    glsl_declaration *first = NULL, **link = &first;
    glsl_descend(parser->compilation, parser->at->place, &parser->statement_depth);
    glsl_expect(parser, GLSL_TOKEN_OPEN_BRACE);
    do {
        *link = parse_head(parser);
        (*link)->declarators = parse_declarators(parser);
        link = &(*link)->next;
    } while (!glsl_accept(parser, GLSL_TOKEN_CLOSE_BRACE));
    parser->statement_depth--;
    return first;
}

// specifier = (TYPE | NAME | "struct" [ NAME ] members | NAME members) brackets
static glsl_specifier parse_specifier(glsl_parser *parser, bool may_be_block) {
    glsl_specifier specifier = {parser->at->place};
    const bool is_structure = glsl_accept(parser, GLSL_TOKEN_STRUCT);
    if (glsl_sees(parser, GLSL_TOKEN_NAME) || (!is_structure && glsl_sees(parser, GLSL_TOKEN_TYPE)))
        specifier.name = parser->at++->word;
    else if (!is_structure)
        glsl_unexpected(parser, "a type");
    specifier.is_block = may_be_block && !is_structure && !specifier.name->type &&
                         glsl_sees(parser, GLSL_TOKEN_OPEN_BRACE);
    if (is_structure || specifier.is_block)
        specifier.members = parse_members(parser);
    specifier.brackets = glsl_parse_brackets(parser);
    return specifier;
}

static glsl_declaration *new_declaration(glsl_parser *parser, glsl_qualifiers qualifiers) {
    glsl_declaration *declaration = GLSL_NODE(parser, glsl_declaration);
    declaration->qualifiers = qualifiers;
    return declaration;
}

// head = qualifiers specifier
static glsl_declaration *parse_head(glsl_parser *parser) {
    glsl_declaration *declaration = new_declaration(parser, parse_qualifiers(parser));
    declaration->specifier = parse_specifier(parser, false);
    return declaration;
}

// condition-variable = head declarator, which has to have an initializer
glsl_declaration *glsl_parse_condition_variable(glsl_parser *parser) {
    glsl_declaration *declaration = parse_head(parser);
    declaration->declarators = parse_declarator(parser);
    if (!declaration->declarators->initializer)
        glsl_unexpected(parser, "'='");
    return declaration;
}

// parameter = head [ NAME brackets ]
static glsl_declaration *parse_parameter(glsl_parser *parser) {
    glsl_declaration *parameter = parse_head(parser);
    glsl_declarator *declarator = parameter->declarators = GLSL_NODE(parser, glsl_declarator);
    declarator->place = parser->at->place;
    if (glsl_sees(parser, GLSL_TOKEN_NAME)) {
        declarator->name = parser->at++->word;
        declarator->brackets = glsl_parse_brackets(parser);
    }
    return parameter;
}

// function = head NAME "(" [ "void" | parameter { "," parameter } ] ")" (";" | compound)
static void parse_function(glsl_parser *parser, glsl_statement *function) {
    if (parser->statement_depth > 0)
        glsl_fail(parser->compilation, parser->at->place,
                  "a function cannot be declared inside another");
    function->kind = GLSL_FUNCTION;
    function->declaration->declarators = parse_declarator(parser);
    glsl_expect(parser, GLSL_TOKEN_OPEN);
    if (glsl_token_is(*parser->at, "void") && parser->at[1].kind == GLSL_TOKEN_CLOSE)
        parser->at++;
    for (glsl_declaration **link = &function->parameters; !glsl_accept(parser, GLSL_TOKEN_CLOSE);
         link = &(*link)->next) {
        if (function->parameters && !glsl_accept(parser, GLSL_TOKEN_COMMA))
            glsl_unexpected(parser, "',' or ')'");
        *link = parse_parameter(parser);
    }
    if (!glsl_accept(parser, GLSL_TOKEN_SEMICOLON))
        function->body = glsl_parse_compound(parser);
}

static bool sees_invariance(const glsl_parser *parser) {
    const glsl_token *at = parser->at;
    return at[0].kind == GLSL_TOKEN_INVARIANT && at[1].kind == GLSL_TOKEN_NAME &&
           (at[2].kind == GLSL_TOKEN_SEMICOLON || at[2].kind == GLSL_TOKEN_COMMA);
}

// declaration = "precision" head ";" | "invariant" declarators | qualifiers ";"
//             | function | head (";" | [ "," ] declarators)
glsl_statement *glsl_parse_declaration(glsl_parser *parser) {
    glsl_statement *statement = glsl_new_statement(parser, GLSL_DECLARATION);
    if (glsl_accept(parser, GLSL_TOKEN_PRECISION)) {
        statement->kind = GLSL_DEFAULT_PRECISION;
        statement->declaration = parse_head(parser);
        glsl_expect(parser, GLSL_TOKEN_SEMICOLON);
        return statement;
    }
    const bool is_invariance = sees_invariance(parser);
    glsl_declaration *declaration = new_declaration(parser, parse_qualifiers(parser));
    statement->declaration = declaration;
    if (is_invariance) {
        statement->kind = GLSL_INVARIANCE;
        declaration->declarators = parse_declarators(parser);
    } else if (declaration->qualifiers.storage && glsl_accept(parser, GLSL_TOKEN_SEMICOLON)) {
        statement->kind = GLSL_DEFAULT_LAYOUT;
    } else {
        declaration->specifier = parse_specifier(parser, declaration->qualifiers.storage != 0);
        if (glsl_sees(parser, GLSL_TOKEN_NAME) && parser->at[1].kind == GLSL_TOKEN_OPEN) {
            parse_function(parser, statement);
        } else if (!glsl_accept(parser, GLSL_TOKEN_SEMICOLON)) {
            if (!declaration->specifier.is_block)
                glsl_accept(parser, GLSL_TOKEN_COMMA);
            declaration->declarators = parse_declarators(parser);
        }
    }
    return statement;
}
