/* What an expression of the catalog names and calls. */
#include "ddl.h"

static gboolean
names_column(const SaExpr *expr, const char *name)
{
    if (expr->kind == SA_EXPR_COLUMN)
        return g_ascii_strcasecmp(expr->text, name) == 0;
    SA_EACH(const SaExpr, argument, expr->arguments)
        if (names_column(argument, name))
            return TRUE;
    return FALSE;
}

gboolean
my_sql_names_column(const SaSql *sql, const SaColumn *column)
{
    return sql && names_column(sql->tree, column->name);
}

const char *
my_find_volatile_call(const SaExpr *expr)
{
    static const char *const names[] = {
        "current_timestamp",
        "localtimestamp",
        "current_date",
        "current_time",
        "localtime",
        "utc_timestamp",
        "unix_timestamp",
        "current_user",
        "session_user",
        "random",
        "uuid",
        "nextval",
        NULL,
    };

    if (expr->kind == SA_EXPR_CALL && g_strv_contains(names, expr->text))
        return expr->text;
    SA_EACH(const SaExpr, argument, expr->arguments) {
        const char *name = my_find_volatile_call(argument);

        if (name)
            return name;
    }
    return NULL;
}
