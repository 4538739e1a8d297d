/* findings.csv, and contracts. */
#include "report/report.h"

#include "types/spelling.h"

#include <csv.h>
#include <string.h>

void
sa_csv_cell(GString *out, const char *text, char terminator)
{
    const gsize length = text ? strlen(text) : 0;
    const char *first = text;

    while (first && *first == ' ')
        first++;
    /* A spreadsheet would run such a cell as a formula, quotes or no quotes. */
    const gboolean is_formula = first && *first && !g_ascii_isalnum(*first) && strchr("=+-@\t\r\n", *first);
    if (is_formula || (text && memchr(text, '"', length))) {
        g_autofree char *guarded = g_strconcat(is_formula ? "'" : "", text, NULL);
        const gsize room = csv_write(NULL, 0, guarded, strlen(guarded));

        csv_write(sa_extend(out, room), room, guarded, strlen(guarded));
    } else if (text) {
        sa_put_quoted(out, text, length);
    }
    sa_put(out, &terminator, 1);
}

static void
put_count(GString *out, gint64 count)
{
    if (count >= 0)
        g_string_append_printf(out, "%" G_GINT64_FORMAT, count);
    sa_put(out, ",", 1);
}

void
sa_report_csv_header(SaOut *out)
{
    g_string_append(out->text,
                    "id,rule,code,severity,state,waiver,schema,table,column,target_schema,expected,actual,"
                    "verdict,causes,witness,suggestion,file,step,details,message,line,rows_checked,rows_unfit,"
                    "job,run,lattice_sha256,source_module_sha256,source_catalog_sha256,source_client_library,"
                    "source_server,target_module_sha256,target_catalog_sha256,target_client_library,"
                    "target_server\n");
}

static void
put_fingerprints(GString *out, const SaCatalog *catalog, char terminator)
{
    g_autofree char *server = catalog ? g_strjoin(" ", catalog->dialect.server, catalog->server_version, NULL) : NULL;

    sa_csv_cell(out, catalog ? catalog->module_sha256 : NULL, ',');
    sa_csv_cell(out, catalog ? catalog->sha256 : NULL, ',');
    sa_csv_cell(out, catalog ? catalog->client_library : NULL, ',');
    sa_csv_cell(out, server, terminator);
}

void
sa_report_csv(const SaResult *result, SaOut *out)
{
    const SaJob *job = result->job;
    const GPtrArray *uses = result->sources;
    g_autoptr(GString) common = g_string_new(NULL);

    sa_csv_cell(common, job->section.name, ',');
    sa_csv_cell(common, result->run, ',');
    sa_csv_cell(common, result->lattice_sha256, ',');
    /* A job of flows alone has no sides, so its first two sources stand for them. */
    put_fingerprints(common, uses->len ? ((const SaSourceUse *)uses->pdata[0])->catalog : NULL, ',');
    put_fingerprints(common,
                     job->target     ? sa_result_catalog(result, job->target)
                     : uses->len > 1 ? ((const SaSourceUse *)uses->pdata[1])->catalog
                                     : NULL,
                     '\n');
    SA_EACH(const SaFinding, finding, result->findings) {
        const char *const cells[] = {
            finding->id,
            sa_rules[finding->rule].id,
            sa_rules[finding->rule].code,
            sa_severity_names[finding->severity],
            finding->continuing ? "continuing" : "new",
            finding->waiver ? finding->waiver->section.name : NULL,
            finding->schema,
            finding->table,
            finding->column,
            finding->target_schema,
            finding->expected,
            finding->actual,
            finding->verdict ? sa_outcome_names[finding->verdict->outcome] : NULL,
            finding->verdict || finding->rule == SA_RULE_TYPE_CAVEAT ? finding->cause : NULL,
            finding->witness,
            finding->suggestion,
            finding->place.file,
            finding->step,
            finding->details,
            finding->message,
        };

        for (gsize i = 0; i < G_N_ELEMENTS(cells); i++)
            sa_csv_cell(out->text, cells[i], ',');
        put_count(out->text, finding->place.line ? (gint64)finding->place.line : -1);
        put_count(out->text, finding->rows_checked);
        put_count(out->text, finding->rows_unfit);
        sa_put(out->text, common->str, common->len);
        sa_out_flush(out, FALSE);
    }
    sa_out_flush(out, TRUE);
}

/* A name that is not plain goes in quotes of its own, which also keeps a spreadsheet from running it. */
static void
put_path(GString *out, GString *scratch, const char *first, const char *second, char terminator)
{
    sa_path_append(g_string_truncate(scratch, 0), first);
    sa_path_append(scratch, second);
    const char *start = scratch->str, *end = g_utf8_find_prev_char(start, start + scratch->len);
    if (end && (g_unichar_isspace(g_utf8_get_char(start)) || g_unichar_isspace(g_utf8_get_char(end)))) {
        g_string_truncate(scratch, 0); /* A reader trims any white space, even that which a plain name may have. */
        if (first)
            sa_append_quoted(scratch, first, '"');
        sa_append_quoted(g_string_append(scratch, first ? "." : ""), second, '"');
    }
    sa_csv_cell(out, scratch->len ? scratch->str : NULL, terminator);
}

void
sa_report_contract(const SaCatalog *catalog, SaOut *out)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    const SaTable *first = catalog->tables->pdata[0], *last = catalog->tables->pdata[catalog->tables->len - 1];

    g_string_append(out->text, "table,column,type\n");
    SA_EACH(const SaTable, table, catalog->tables) {
        const char *schema = first->schema == last->schema ? NULL : table->schema;

        if (!table->columns->len) {
            put_path(out->text, scratch, schema, table->name, ',');
            g_string_append(out->text, ",\n");
        }
        SA_EACH(const SaColumn, column, table->columns) {
            const char *native = column->type->native;

            put_path(out->text, scratch, schema, table->name, ',');
            put_path(out->text, scratch, NULL, column->name, ',');
            if (g_ascii_isalpha(*native) && (!strchr(native, '(') || strchr(native, ')')) &&
                !g_str_has_suffix(native, " "))
                sa_csv_cell(out->text, native, '\n');
            else
                put_path(out->text, scratch, NULL, native, '\n');
        }
        sa_out_flush(out, FALSE);
    }
}
