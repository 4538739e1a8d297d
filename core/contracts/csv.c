/* CSV and TSV contracts. */
#include "base/encoding.h"
#include "contracts/reader.h"

#include <csv.h>
#include <string.h>

enum {
    TABLE,
    COLUMN,
    TYPE,
    LOCATION,
    SCHEMA,
    N_ROLES,
    MOST_TITLE_LINES = 100,
};

static const char *const role_names[N_ROLES] = {
    " table tablename ", " column columnname field fieldname ", " type datatype columntype fieldtype ",
    " location ",        " schema tableschema schemaname ",
};

typedef struct {
    SaContractReader *contract;
    GPtrArray *cells;
    int positions[N_ROLES]; /* -1 for a column that the file lacks. */
    guint width;
    guint line, row_line; /* row_line is 0 between rows. */
    GError *error;
} Reader;

/* Spreadsheets leave no-break spaces as well as plain ones. */
static char *
trim(char *text)
{
    char *start = text, *end = text + strlen(text);

    while (*start && g_unichar_isspace(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    while (end > start && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    *end = '\0';
    return start;
}

static void
on_cell(void *text, size_t length, void *data)
{
    Reader *reader = data;

    g_ptr_array_add(reader->cells, trim(sa_arena_text_len(reader->contract->scratch, length ? text : "", length)));
}

static int
role_of(const char *cell)
{
    g_autofree char *loose = sa_name_loosen(cell + (*cell == '#'));
    g_autofree char *word = g_strdup_printf(" %s ", loose);

    for (int role = 0; role < N_ROLES; role++)
        if (strstr(role_names[role], word))
            return role;
    return -1;
}

static const char *
cell_of(const Reader *reader, int role)
{
    const int position = reader->positions[role];

    return position >= 0 && (guint)position < reader->cells->len ? reader->cells->pdata[position] : "";
}

static void
locate(const Reader *reader, SaExpectation *expectation, const char *location)
{
    const char *colon = location;

    while ((colon = strchr(colon + 1, ':')) && !g_ascii_isdigit(colon[1]))
        ;
    expectation->place.file =
        sa_arena_text_len(reader->contract->arena, location, colon ? (gsize)(colon - location) : strlen(location));
    expectation->place.line = colon ? (guint)MIN(g_ascii_strtoull(colon + 1, NULL, 10), G_MAXINT) : 0;
}

static gboolean
read_row(Reader *reader, GError **error)
{
    const char *table = cell_of(reader, TABLE), *column = cell_of(reader, COLUMN), *type = cell_of(reader, TYPE);
    guint filled = reader->cells->len;

    while (filled && !*(const char *)reader->cells->pdata[filled - 1])
        filled--;
    if (!filled || (!*table && !*column && !*type) || (filled == 1 && *(const char *)reader->cells->pdata[0] == '#') ||
        (role_of(type) == TYPE && role_of(column) == COLUMN))
        return TRUE;
    if (filled > reader->width || (*type != '"' && strchr(type, '(') && !strchr(type, ')')))
        return sa_fail(error, "the row has too many cells; put a type like \"decimal(18,2)\" in quotes");
    if (!*column && (*type || reader->cells->len == 1))
        return sa_fail(error, "the row names no column; is its separator the header's?");
    if (!*table && !sa_contract_use_given_table(reader->contract))
        return sa_fail(error, "the row names no table");
    if (*table && !sa_contract_use_table(reader->contract, table, error))
        return FALSE;
    if (*cell_of(reader, SCHEMA) && !reader->contract->schema)
        reader->contract->schema = cell_of(reader, SCHEMA);
    SaExpectation *expectation =
        sa_contract_state(reader->contract, reader->row_line,
                          *column ? sa_contract_column_name(reader->contract, column) : NULL, type, FALSE);
    if (*cell_of(reader, LOCATION))
        locate(reader, expectation, cell_of(reader, LOCATION));
    return TRUE;
}

static void
on_row(int end G_GNUC_UNUSED, void *data)
{
    Reader *reader = data;

    if (!reader->error && !read_row(reader, &reader->error))
        sa_locate(&reader->error, sa_contract_place(reader->contract, reader->row_line));
    g_ptr_array_set_size(reader->cells, 0);
    reader->row_line = 0;
}

/* Whether the line, split at the separator, is a header. */
static gboolean
try_header(Reader *reader, const char *line, gsize length, char separator)
{
    struct csv_parser parser;

    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_parse(&parser, line, length, on_cell, NULL, reader);
    csv_fini(&parser, on_cell, NULL, reader);
    csv_free(&parser);
    memset(reader->positions, -1, sizeof(reader->positions));
    int repeated = -1;
    for (guint i = 0; i < reader->cells->len; i++) {
        const int role = role_of(reader->cells->pdata[i]);

        repeated = role >= 0 && reader->positions[role] >= 0 ? (int)i : repeated;
        if (role >= 0)
            reader->positions[role] = (int)i;
    }
    const gboolean found = reader->positions[COLUMN] >= 0 && reader->positions[TYPE] >= 0 &&
                           (reader->positions[TABLE] >= 0 || reader->contract->input->table);
    if (found && repeated >= 0)
        sa_fail_at(&reader->error, sa_contract_place(reader->contract, reader->line),
                   "the header has two columns for '%s'", (char *)reader->cells->pdata[repeated]);
    reader->width = reader->cells->len;
    g_ptr_array_set_size(reader->cells, 0);
    return found;
}

/* Moves past the header, and returns its separator; 0 if there is none. */
static char
find_header(Reader *reader, const char **text)
{
    for (guint titles = 0; **text && titles < MOST_TITLE_LINES;) {
        const char *line = *text;
        const gsize length = sa_line_length(line);

        *text += length;
        reader->line++;
        titles += strspn(line, " \t\r\n,;") < length;
        for (const char *separator = ",;\t|"; *separator; separator++)
            if (memchr(line, *separator, length) && try_header(reader, line, length, *separator))
                return *separator;
    }
    return 0;
}

static void
read_rows(Reader *reader, const char *text, char separator)
{
    struct csv_parser parser;
    gboolean sound = TRUE;

    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, 1 << 20); /* It grows its buffer by this much at a time. */
    for (gsize length = 0; sound && !reader->error && (length = sa_line_length(text)); text += length) {
        reader->line++;
        if (!reader->row_line && (strspn(text, " \r\n") < length))
            reader->row_line = reader->line;
        sound = csv_parse(&parser, text, length, on_cell, on_row, reader) == length;
    }
    if ((!sound || csv_fini(&parser, on_cell, on_row, reader) != 0) && !reader->error)
        sa_fail_at(&reader->error, sa_contract_place(reader->contract, reader->row_line),
                   "a quote is not closed, or stands inside a cell that is not in quotes");
    csv_free(&parser);
}

gboolean
sa_read_csv_contract(SaContractReader *contract, const char *text, GError **error)
{
    Reader reader = { contract, .cells = sa_arena_list(contract->scratch) };

    if (!text[strspn(text, " \t\r\n")])
        return TRUE;
    const char separator = find_header(&reader, &text);
    if (!separator)
        return sa_fail_at(error, sa_contract_place(contract, 1), "no header names the columns table, column and type");
    read_rows(&reader, text, separator);
    if (reader.error)
        g_propagate_error(error, reader.error);
    return !reader.error;
}
