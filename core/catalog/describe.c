/* A constraint in words. Finding ids are made from this text, so it must not change. */
#include "catalog/catalog.h"

static const char *
kind_text(const SaConstraint *constraint)
{
    if (constraint->flags & SA_CONSTRAINT_PRIMARY)
        return "primary key";
    switch (constraint->kind) {
    case SA_KEY:
        return "unique";
    case SA_FOREIGN_KEY:
        return "foreign key";
    case SA_CHECK:
        return "check on";
    default:
        return "index";
    }
}

static void
append_part(GString *text, const SaPart *part)
{
    const guint ignored_by_key_alone = part->comparison & ~part->column->flags;

    if (ignored_by_key_alone & SA_COLUMN_IGNORES_CASE)
        g_string_append_printf(text, "lower(%s)", part->column->name);
    else
        g_string_append(text, part->column->name);
    if (part->prefix)
        g_string_append_printf(text, "(%u)", part->prefix);
}

static void
append_parent_column(GString *text, const SaPart *part)
{
    g_string_append(text, part->references);
}

static void
append_in_brackets(GString *text, const GPtrArray *parts, void (*append)(GString *text, const SaPart *part))
{
    g_string_append(text, " (");
    for (guint i = 0; i < parts->len; i++) {
        if (i > 0)
            g_string_append(text, ", ");
        append(text, parts->pdata[i]);
    }
    g_string_append_c(text, ')');
}

char *
sa_constraint_describe(const SaConstraint *constraint)
{
    GString *text = g_string_new(kind_text(constraint));

    append_in_brackets(text, constraint->parts, append_part);
    if (constraint->kind == SA_FOREIGN_KEY) {
        g_string_append_printf(text, " references %s", constraint->parent_table);
        append_in_brackets(text, constraint->parts, append_parent_column);
    }
    if (constraint->expression && constraint->kind != SA_CHECK)
        g_string_append_printf(text, " by %s", constraint->expression);
    if (constraint->predicate)
        g_string_append_printf(text, " where %s", constraint->predicate);
    if (constraint->flags & SA_CONSTRAINT_NULLS_EQUAL)
        g_string_append(text, " nulls not distinct");
    if (constraint->flags & SA_CONSTRAINT_MATCH_FULL)
        g_string_append(text, " match full");
    /* Format 1 does not record this of a domain's check, whose id must be the same in every format. */
    if (constraint->flags & SA_CONSTRAINT_NOT_VALID && !(constraint->flags & SA_CONSTRAINT_OF_DOMAIN))
        g_string_append(text, " not valid");
    return g_string_free(text, FALSE);
}
