#include "rules/column-types.h"

#include "types/fit.h"
#include "types/type.h"

typedef enum {
    WIDENING,
    SAFE,
    NEAREST,
} Purpose;

/* All that a list of options depends on. Many columns share one. */
typedef struct {
    Purpose purpose;
    const SaType *values;
    const SaType *present; /* Only for WIDENING. */
    const SaCatalog *like_catalog;
    const char *like_collation;
    guint like_comparison;
} Question;

const SaDdl *
sa_catalog_ddl(const SaCatalog *catalog)
{
    return catalog->dialect.provider ? catalog->dialect.provider->ddl : NULL;
}

SaCollation
sa_collation_of(const SaCatalog *catalog, const char *name, guint comparison)
{
    const SaCollation *described = sa_catalog_find_collation(catalog, name);
    SaCollation collation = { .name = name, .equals_by_code_point = TRUE };

    if (described)
        collation = *described;
    collation.comparison = comparison;
    if (comparison & (SA_COLUMN_IGNORES_CASE | SA_COLUMN_IGNORES_ACCENTS))
        collation.equals_by_code_point = FALSE;
    return collation;
}

static guint
hash_question(gconstpointer data)
{
    const Question *question = data;

    return g_direct_hash(question->values) * 31 + g_direct_hash(question->present) +
           g_direct_hash(question->like_collation);
}

static gboolean
equal_questions(gconstpointer a, gconstpointer b)
{
    const Question *x = a;
    const Question *y = b;

    if (x->purpose != y->purpose || x->values != y->values || x->present != y->present)
        return FALSE;
    return x->like_catalog == y->like_catalog && x->like_collation == y->like_collation &&
           x->like_comparison == y->like_comparison;
}

static const SaCatalog *
target_of(const SaAudit *audit)
{
    return sa_result_catalog(audit->result, audit->job->target);
}

static const SaDdl *
ddl_of(const SaAudit *audit)
{
    return target_of(audit)->dialect.provider->ddl;
}

static const char *
first_collation(SaAudit *audit, const Question *question, const SaType *type)
{
    const SaCollation like =
        sa_collation_of(question->like_catalog, question->like_collation, question->like_comparison);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    ddl_of(audit)->propose_collations(type, &like, &question->like_catalog->dialect, names);
    if (names->len == 0 || *(const char *)names->pdata[0] == '\0')
        return NULL;
    return sa_arena_text(audit->arena, names->pdata[0]);
}

static gboolean
answers(const Question *question, const SaType *type)
{
    if (question->purpose == NEAREST)
        return TRUE;
    if (!sa_fit_is_safe(question->values, type))
        return FALSE;
    return !question->present || sa_fit_is_safe(question->present, type);
}

static GPtrArray *
list_spellings(SaAudit *audit, const Question *question)
{
    const SaCatalog *target = target_of(audit);
    const SaDdl *ddl = ddl_of(audit);
    GPtrArray *spellings = g_ptr_array_new_with_free_func(g_free);

    if (question->purpose == NEAREST) {
        ddl->propose_nearest_types(question->values, &target->dialect, spellings);
        return spellings;
    }
    /* An integer that holds both is smaller than the decimal that their join may be. */
    if (question->values->base == SA_INTEGER)
        ddl->propose_column_types(question->values, &target->dialect, spellings);
    /* The present type comes first, so that an enum keeps the order of its labels. */
    const SaType *both =
        question->present ? sa_lattice_join(audit->lattice, question->present, question->values) : NULL;
    if (both)
        ddl->propose_column_types(both, &target->dialect, spellings);
    ddl->propose_column_types(question->values, &target->dialect, spellings);
    return spellings;
}

static GPtrArray *
work_out(SaAudit *audit, const Question *question)
{
    g_autoptr(GPtrArray) spellings = list_spellings(audit, question);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) of_other_kinds = g_ptr_array_new();
    GPtrArray *options = sa_arena_list(audit->arena);

    SA_EACH(char, spelling, spellings) {
        if (!g_hash_table_add(seen, spelling))
            continue;
        g_autoptr(SaType) type = sa_type_read(spelling, &target_of(audit)->dialect);
        if (!type || !answers(question, type))
            continue;
        SaTypeOption *option = sa_arena_make(audit->arena, SaTypeOption, 1);
        const gboolean changes_kind = question->present && !sa_lattice_same_kind(question->present, type);

        option->collation = first_collation(audit, question, type);
        option->type = sa_arena_own(audit->arena, g_steal_pointer(&type), (GDestroyNotify)sa_type_free);
        g_ptr_array_add(changes_kind ? of_other_kinds : options, option);
    }
    g_ptr_array_extend(options, of_other_kinds, NULL, NULL);
    return options;
}

static const GPtrArray *
options_for(SaAudit *audit, Question question, const SaCatalog *catalog, const SaColumn *like)
{
    question.like_catalog = catalog;
    question.like_collation = like->collation;
    question.like_comparison = like->flags & SA_COLUMN_COMPARISON;
    if (!audit->type_options)
        audit->type_options = sa_arena_map(audit->arena, hash_question, equal_questions);
    GPtrArray *options = g_hash_table_lookup(audit->type_options, &question);

    if (!options) {
        Question *kept = sa_arena_make(audit->arena, Question, 1);

        *kept = question;
        options = work_out(audit, kept);
        g_hash_table_insert(audit->type_options, kept, options);
    }
    return options;
}

const GPtrArray *
sa_widening_options(SaAudit *audit, const SaType *values, const SaColumn *column)
{
    const Question question = { .purpose = WIDENING, .values = values, .present = column->type };

    return options_for(audit, question, target_of(audit), column);
}

const GPtrArray *
sa_safe_options(SaAudit *audit, const SaType *values, const SaCatalog *catalog, const SaColumn *like)
{
    return options_for(audit, (Question){ .purpose = SAFE, .values = values }, catalog, like);
}

const GPtrArray *
sa_nearest_options(SaAudit *audit, const SaType *values, const SaCatalog *catalog, const SaColumn *like)
{
    return options_for(audit, (Question){ .purpose = NEAREST, .values = values }, catalog, like);
}
