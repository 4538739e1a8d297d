/* What the rules for flows share. */
#pragma once

#include "flows/steps.h"
#include "rules/accepted.h"
#include "rules/findings.h"

/* A name that was found missing upstream, so that its absence is no news. */
typedef struct SaGhost {
    const struct SaGhost *next;
    const char *name;
} SaGhost;

/* A record format. */
typedef struct {
    const char *name;     /* Of the step or table, for messages. */
    const SaTable *table; /* Or NULL. */
    GPtrArray *fields;    /* Of SaField. */
    gboolean open;
    const SaGhost *ghosts;
    SaNameIndex *index; /* Made when it is first needed. */
} SaFormat;

/* The step being judged. */
typedef struct {
    SaAudit *audit;
    const SaStep *step;
    SaFormat *output;
    GHashTable *names; /* The output's fields, by name with case folded. */
    gboolean failed;
} SaStage;

SaFormat *sa_format_new(SaAudit *audit, const char *name);
SaField *sa_format_find(SaAudit *audit, SaFormat *format, const char *name);
/* Adds a field to the stage's output, or reports that its name is taken. */
void sa_stage_put(SaStage *stage, SaPlace place, const char *name, const SaType *type);
/* The field of that name in an input; else NULL, and a finding unless that is no news. */
SaField *sa_stage_field(SaStage *stage, SaFormat *input, SaPlace place, const char *name);
/* Whether a field that the format lacks may be missing only through a finding upstream. */
gboolean sa_format_may_have(const SaFormat *format, const char *name);
void sa_stage_haunt(SaStage *stage, const char *name);
/* Gives the output an input's ghosts. */
void sa_stage_inherit(SaStage *stage, const SaFormat *input);
/* Reports a finding of the stage's step, at like->place. */
void sa_stage_find(SaStage *stage, SaFinding like, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The same neutral base type: int32 is not int64, but string(10) is string(20). */
gboolean sa_same_data_type(const SaType *a, const SaType *b);

/* NULL if a finding, here or upstream, leaves it open. */
const SaType *sa_expression_type(SaStage *stage, SaFormat *input, const SaTerm *term);
void sa_judge_join(SaStage *stage, SaFormat *left, SaFormat *right);
/* inputs is a list of SaFormat, with the SaStepInput that names each in named_by. */
void sa_judge_union(SaStage *stage, const GPtrArray *inputs, const GPtrArray *named_by);
