/* The clauses that add a column or change one. */
#include "ddl.h"

/* A column keeps its own type, or takes that of the column that a foreign key joins it to. */
static const PgColumnFacts *
facts_of_type(const SaCatalog *catalog, const SaTable *table, const SaColumnChange *column)
{
    const SaType *type = column->after->type;

    if (column->before && g_str_equal(column->before->type->native, type->native)) {
        if (!type->alias || type == column->before->type)
            return pg_column_facts(catalog, table, column->before->name);
    }
    return pg_type_facts(catalog, table->schema, type);
}

static char *
type_sql(const PgWriter *writer, const SaTable *table, const SaColumnChange *column)
{
    const SaType *type = column->after->type;
    const PgColumnFacts *facts = facts_of_type(writer->plan->catalog, table, column);
    const char *name = g_hash_table_lookup(writer->enum_types, column);

    if (type->alias && facts->declared_type)
        return g_strdup(facts->declared_type);
    if (!name)
        name = facts->base_type;
    if (name)
        return g_strconcat(name, type->element ? "[]" : "", NULL);
    const char *schema = pg_extension_schema(writer->plan->catalog, type);
    return schema ? g_strconcat(schema, ".", type->native, NULL) : g_strdup(type->native);
}

/* A change of type that names no collation would give the column its type's default one. */
static void
append_collation(GString *clause, const PgWriter *writer, const SaColumn *column)
{
    if (!column->collation) {
        if (column->type->alias && pg_scalar_type(column->type)->base == SA_STRING)
            g_string_append(clause, " COLLATE \"default\"");
        return;
    }
    const char *qualified =
        pg_find_fact(pg_plan_facts(writer->plan->catalog)->collations, column->collation, NULL, NULL);
    g_autofree char *quoted = pg_quote_name(column->collation);

    g_string_append_printf(clause, " COLLATE %s", qualified ? qualified : quoted);
}

static gboolean
has_default(const SaColumn *column)
{
    return column->default_value && !(column->flags & SA_COLUMN_GENERATED);
}

/* In a column's definition, a default with AND, IS or the like must be in brackets. */
static gboolean
needs_brackets(const SaExpr *expr)
{
    return expr->arguments && expr->kind != SA_EXPR_CALL && expr->kind != SA_EXPR_CAST;
}

/* An array's text is not taken apart, so this may err towards yes. */
static gboolean
holds_added_label(const PgWriter *writer, const char *enum_type, const SaType *type, const char *text)
{
    if (!type->element)
        return pg_find_fact(writer->added_labels, enum_type, text, NULL) != NULL;
    if (g_str_equal(text, "{}"))
        return FALSE;
    SA_EACH(const char, label, type->element->labels)
        if (pg_find_fact(writer->added_labels, enum_type, label, NULL))
            return TRUE;
    return FALSE;
}

static char *
default_sql(const PgWriter *writer, const SaColumnChange *column, const char *type)
{
    const SaColumn *before = column->before;
    const SaSql *value = column->after->default_value;
    const char *enum_type = g_hash_table_lookup(writer->enum_types, column);
    const char *text = pg_literal_text(value);
    g_autofree char *literal = text ? pg_quote_text(text) : NULL;

    /* The transaction that adds a label may not read it. By way of text, it is read when a row is inserted. */
    if (text && enum_type && holds_added_label(writer, enum_type, column->after->type, text))
        return g_strdup_printf("%s::text::%s", literal, type);

    const gboolean is_of_old_type = before && before->default_value == value;
    if (is_of_old_type && !pg_is_same_family(before->type, column->after->type)) {
        if (text && pg_scalar_type(column->before->type)->base == SA_ENUM && column->after->type->base != SA_BINARY)
            return g_steal_pointer(&literal);
        g_autofree char *bracketed = pg_in_brackets(value->text);
        char *converted = pg_conversion(bracketed, before->type, column->after->type, type);
        if (converted)
            return converted;
    }
    return needs_brackets(value->tree) ? pg_in_brackets(value->text) : g_strdup(value->text);
}

static gboolean
is_volatile(const SaExpr *expr)
{
    static const char *const functions[] = { "uuid", "random", "nextval", "clock_timestamp", NULL };

    if (expr->kind == SA_EXPR_CALL && g_strv_contains(functions, expr->text))
        return TRUE;
    SA_EACH(const SaExpr, argument, expr->arguments)
        if (is_volatile(argument))
            return TRUE;
    return FALSE;
}

static void
note_cost_of_new_column(PgTableChange *change, const SaColumn *column)
{
    const gboolean is_computed = (column->flags & (SA_COLUMN_IDENTITY | SA_COLUMN_GENERATED)) != 0;

    if (is_computed || (has_default(column) && is_volatile(column->default_value->normal)))
        change->rewrites = TRUE;
    else if (!has_default(column) && column->flags & SA_COLUMN_NOT_NULL)
        pg_add_text(change->warnings, "It fails if the table has rows, since %s is NOT NULL and has no default.",
                    column->name);
}

static void
add_new_column(const PgWriter *writer, PgTableChange *change, const SaColumnChange *column, const char *name)
{
    const SaColumn *after = column->after;
    const SaTable *table = change->step->table;
    g_autofree char *type = type_sql(writer, table, column);
    GString *clause = g_string_new(NULL);

    if (!change->step->creates_table) {
        g_string_append(clause, "ADD COLUMN ");
        /* Its parent may have just been given the same column. */
        if (pg_find_fact(pg_plan_facts(writer->plan->catalog)->child_tables, table->schema, table->name, NULL))
            g_string_append(clause, "IF NOT EXISTS ");
        note_cost_of_new_column(change, after);
    }
    g_string_append_printf(clause, "%s %s", name, type);
    append_collation(clause, writer, after);
    if (after->flags & SA_COLUMN_NOT_NULL)
        g_string_append(clause, " NOT NULL");
    if (after->flags & SA_COLUMN_IDENTITY) {
        g_autofree char *identity = pg_identity_sql(after);

        g_string_append_printf(clause, " %s", identity);
    } else if (has_default(after)) {
        g_autofree char *value = default_sql(writer, column, type);

        g_string_append_printf(clause, " DEFAULT %s", value);
    } else if (after->default_value) {
        g_autofree char *expression = pg_in_brackets(after->default_value->text);

        g_string_append_printf(clause, " GENERATED ALWAYS AS %s STORED", expression);
    }
    g_ptr_array_add(change->clauses, g_string_free(clause, FALSE));
}

/* ADD COLUMN cannot give an identity to a table with children, nor with partitions before release 17. */
static gboolean
needs_counter_apart(const PgWriter *writer, const SaPlanStep *step, const SaColumn *column)
{
    if (!(column->flags & SA_COLUMN_IDENTITY))
        return FALSE;
    if (step->table->flags & SA_TABLE_PARTITIONED)
        return pg_major_version(writer->plan->catalog) < 17;
    return (step->table->flags & SA_TABLE_INHERITED) != 0;
}

static void
add_new_column_then_counter(const PgWriter *writer, PgTableChange *change, const SaColumnChange *column,
                            const char *name)
{
    g_autofree char *identity = pg_identity_sql(column->after);
    SaColumn plain = *column->after;

    plain.flags &= ~SA_COLUMN_IDENTITY;
    add_new_column(writer, change, &(SaColumnChange){ .after = &plain }, name);
    pg_add_text(change->statements_after, "ALTER TABLE %s\n    ALTER COLUMN %s ADD %s", change->table, name, identity);
}

static void
change_type(const PgWriter *writer, PgTableChange *change, const SaColumnChange *column, const char *name,
            const char *type)
{
    const SaType *before = column->before->type;
    const SaType *after = column->after->type;
    g_autofree char *conversion = pg_conversion(name, before, after, type);
    GString *clause = g_string_new(NULL);

    /* USING converts the rows, but not the default. */
    if (conversion && has_default(column->before))
        pg_add_text(change->clauses, "ALTER COLUMN %s DROP DEFAULT", name);
    g_string_printf(clause, "ALTER COLUMN %s TYPE %s", name, type);
    append_collation(clause, writer, column->after);
    if (conversion)
        g_string_append_printf(clause, " USING %s", conversion);
    g_ptr_array_add(change->clauses, g_string_free(clause, FALSE));

    if (pg_conversion_rewrites(before, after))
        change->rewrites = TRUE;
    else if (g_strcmp0(column->before->collation, column->after->collation) != 0)
        pg_add_text(change->warnings, "It rebuilds every index on %s.", column->after->name);
    if (conversion && pg_scalar_type(before)->base == SA_STRING && after->base != SA_BINARY)
        pg_add_text(change->warnings, "It fails if %s holds a text that is no %s.", column->after->name, type);
}

/* A domain's NOT NULL and default do not stay with a column that leaves it. */
static gboolean
leaves_domain(const SaColumnChange *column)
{
    return column->before->type->alias && !column->after->type->alias;
}

static void
change_nullability(PgTableChange *change, const SaColumnChange *column, const char *name)
{
    const gboolean was_not_null = (column->before->flags & SA_COLUMN_NOT_NULL) != 0;
    const gboolean had_old_nulls = (column->before->flags & ~column->after->flags & SA_COLUMN_OLD_NULLS) != 0;

    if (!(column->after->flags & SA_COLUMN_NOT_NULL)) {
        if (was_not_null)
            pg_add_text(change->clauses, "ALTER COLUMN %s DROP NOT NULL", name);
        return;
    }
    if (was_not_null && !had_old_nulls && !leaves_domain(column))
        return;
    pg_add_text(change->clauses, "ALTER COLUMN %s SET NOT NULL", name);
    change->scans = TRUE;
    if (!was_not_null || had_old_nulls)
        pg_add_text(change->warnings, "It fails if %s is NULL in any row.", column->after->name);
}

static void
change_expression(PgTableChange *change, const SaColumnChange *column, const char *name)
{
    if (!(column->before->flags & SA_COLUMN_GENERATED))
        return;
    if (!(column->after->flags & SA_COLUMN_GENERATED)) {
        pg_add_text(change->clauses, "ALTER COLUMN %s DROP EXPRESSION", name);
    } else if (column->after->default_value != column->before->default_value) {
        pg_add_text(change->clauses, "ALTER COLUMN %s SET EXPRESSION AS (%s)", name,
                    column->after->default_value->text);
        change->rewrites = TRUE;
    }
}

static void
change_default(const PgWriter *writer, PgTableChange *change, const SaColumnChange *column, const char *name,
               const char *type)
{
    const SaColumn *before = column->before;
    const SaColumn *after = column->after;
    const gboolean gains_counter = (after->flags & ~before->flags & SA_COLUMN_IDENTITY) != 0;

    if (!has_default(after) || gains_counter) {
        if (has_default(before)) /* DROP DEFAULT would bring a domain's back. */
            pg_add_text(change->clauses, "ALTER COLUMN %s %s", name,
                        after->type->alias ? "SET DEFAULT NULL" : "DROP DEFAULT");
        return;
    }
    const gboolean is_kept = after->default_value == before->default_value && !leaves_domain(column);
    if (is_kept && pg_is_same_family(before->type, after->type))
        return;
    g_autofree char *value = default_sql(writer, column, type);
    pg_add_text(change->clauses, "ALTER COLUMN %s SET DEFAULT %s", name, value);
}

void
pg_add_column_clauses(const PgWriter *writer, PgTableChange *change, const SaColumnChange *column)
{
    g_autofree char *name = pg_quote_name(column->after->name);

    if (!column->before && needs_counter_apart(writer, change->step, column->after)) {
        add_new_column_then_counter(writer, change, column, name);
        return;
    }
    if (!column->before) {
        add_new_column(writer, change, column, name);
        return;
    }
    g_autofree char *type = type_sql(writer, change->step->table, column);
    const PgColumnFacts *facts = pg_column_facts(writer->plan->catalog, change->step->table, column->before->name);

    /* What is inherited changes with its parent. */
    if (pg_changes_type(column->before, column->after) && !facts->is_inherited)
        change_type(writer, change, column, name, type);
    change_expression(change, column, name);
    if (!facts->inherits_not_null)
        change_nullability(change, column, name);
    change_default(writer, change, column, name, type);
    pg_add_counter_clauses(writer, change, column);
}
