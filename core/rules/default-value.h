/* What a default gives, whatever its spelling. */
#pragma once

#include "catalog/catalog.h"

typedef enum {
    SA_DEFAULT_NULL,
    SA_DEFAULT_LITERAL,
    SA_DEFAULT_CLOCK,
    SA_DEFAULT_UUID,
    SA_DEFAULT_OTHER,
} SaDefaultKind;

/* The values of an SA_DEFAULT_CLOCK. */
#define SA_CLOCK_NOW "now"
#define SA_CLOCK_TODAY "today"
#define SA_CLOCK_UTC "now in UTC"
#define SA_CLOCK_EPOCH "seconds since 1970"

typedef struct {
    SaDefaultKind kind;
    /* The same for two literals of one value, and for two readings of one clock. NULL for the other kinds. */
    const char *value;
} SaDefault;

/* An expression in normal form, as a value of the column's type. */
SaDefault sa_default_of(SaArena *arena, const SaExpr *expr, const SaType *type);
/* The literal that an expression amounts to, or NULL. */
const SaExpr *sa_default_literal(SaArena *arena, const SaExpr *expr);
