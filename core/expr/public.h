/* What provider modules see of SQL expressions. They include it through provider.h. */
#pragma once

#include "base/public.h"

/* A later release may add members. Treat one that you do not know as SA_EXPR_UNKNOWN. */
typedef enum {
    SA_EXPR_UNKNOWN, /* text: what was not understood, as written. Its arguments are the columns that it may name. */
    SA_EXPR_NULL,
    SA_EXPR_BOOLEAN, /* text: "true" or "false". */
    SA_EXPR_NUMBER,  /* text: decimal digits, perhaps with a sign, a point and an exponent. */
    SA_EXPR_STRING,  /* text: its characters, with no quote or escape. */
    SA_EXPR_BYTES,   /* text: two hexadecimal digits for each byte, in lower case. */
    SA_EXPR_BITS,    /* text: ones and zeros. */
    SA_EXPR_MINVALUE,
    SA_EXPR_MAXVALUE,
    SA_EXPR_COLUMN, /* text: its name. */
    SA_EXPR_AND,    /* Two or more arguments, as for OR. */
    SA_EXPR_OR,
    SA_EXPR_NOT,
    SA_EXPR_COMPARE,  /* text: one of = <> < <= > >=. Two arguments. */
    SA_EXPR_IS_NULL,  /* IS NOT NULL, NOT IN, NOT BETWEEN and NOT LIKE are each a NOT above the plain form. */
    SA_EXPR_IN,       /* The value, and then each item. = ANY (ARRAY[...]) is read as this too. */
    SA_EXPR_BETWEEN,  /* The value, the lower end and the upper end. */
    SA_EXPR_LIKE,     /* The value and the pattern. */
    SA_EXPR_OPERATOR, /* text: any other, such as + or ~*. One argument if it is a prefix, and else two or more, from
                       * the left. Words are div, xor, regexp, glob, "is distinct from", and "is" before a boolean.
                       * An operator over an array ends in " any" or " all". */
    SA_EXPR_CALL,     /* text: the function's standard name, in lower case. CURRENT_DATE is a call too. */
    SA_EXPR_CAST,     /* text: the type, as the engine spells it. One argument. DATE '2024-01-01' is a cast too. */
    SA_EXPR_COLLATE,  /* text: the collation. One argument. */
    SA_EXPR_CASE,     /* Conditions and results in turn, and perhaps a last result. */
    SA_EXPR_LIST,     /* A row, or expressions with commas between them. */
    SA_EXPR_ARRAY,
} SaExprKind;

/* Nothing changes a tree once it is made, so trees may share parts. */
typedef struct SaExpr {
    SaExprKind kind;
    const char *text;     /* Or NULL. */
    GPtrArray *arguments; /* Of SaExpr; NULL if it has none. Read it with SA_EACH, or len and pdata, only. */
} SaExpr;

/* An expression of a catalog. */
typedef struct {
    const char *text; /* As the server prints it. */
    const SaExpr *tree;
    /* The tree without what is only spelling, such as brackets, casts that change nothing, BETWEEN, and the order of
     * an AND. Over the same columns, two expressions that have the same normal form mean the same. A column that is
     * compared with a plain string here may have had a cast to text: check its type before relying on more. */
    const SaExpr *normal;
    const char *normal_text;
} SaSql;

/* Where a server's expressions work in a way of its own. These are bits, and a later release may add some. */
typedef enum {
    SA_INTEGERS_KEEP_THEIR_WIDTH = 1 << 0,   /* The sum of two 32-bit integers overflows at 32 bits, and not at 64. */
    SA_PATTERNS_SEE_PADDING = 1 << 1,        /* LIKE and octet_length() see the spaces that pad a char(n). */
    SA_HAS_NULL_SAFE_EQUALS = 1 << 2,        /* <=> is IS NOT DISTINCT FROM. */
    SA_FIXED_TEXT_IGNORES_PADDING = 1 << 3,  /* A char(n) ignores trailing spaces, whatever its collation. */
    SA_LABELS_HAVE_NO_COLLATION = 1 << 4,    /* An enum's label equals only the very same text. */
    SA_COLLATIONS_FAIL_AT_RUN_TIME = 1 << 5, /* A check may mix collations, and then fails for each row. */
    SA_CLAMPS_GENERATED_VALUES = 1 << 6,     /* A generated column stores the nearest value that its type holds. */
} SaSqlBehaviour;

/* How a server prints SQL, where that differs from the standard. A snapshot keeps it, so it needs no provider. */
typedef struct {
    gsize size;                 /* sizeof(SaSyntax), so that a later release knows which members a module has. */
    gboolean backslash_escapes; /* In strings. */
    /* Pairs of a function's name here and its standard name, ending in NULL: "lcase", "lower". Both are in
     * lower case, and the first may have a schema. These are the standard names:
     *
     *   text     char_length (characters), octet_length (bytes), lower, upper, concat, substring(text, from, count),
     *            trim, ltrim and rtrim(text, characters), strpos(text, part), json_valid
     *   numbers  abs, ceiling, power, random
     *   clock    current_timestamp, localtimestamp, current_date, current_time, localtime, extract('unit', value),
     *            timezone(zone, value)
     *   session  current_user, session_user, system_user, current_role, current_schema, current_catalog
     *   others   coalesce, nextval, uuid (a new one)
     *
     * These need no pair: now, character_length, lcase, ucase, btrim, position, ifnull, ceil, pow and rand. */
    const char *const *synonyms;
    guint behaviour; /* SaSqlBehaviour bits. */
} SaSyntax;
