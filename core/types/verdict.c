#include "types/verdict.h"

#include <string.h>

const char *const sa_outcome_names[] = { "equal", "widening", "lossy", "incompatible", "unknown", NULL };

const char *const sa_cause_names[] = {
    "range",       "scale",  "precision", "length", "charset", "padding", "fraction", "zone",
    "time-of-day", "labels", "exactness", "kind",   "shape",   "srid",    NULL,
};

const char *const sa_cause_effects[] = {
    [SA_CAUSE_RANGE] = "refuses values out of its range",
    [SA_CAUSE_SCALE] = "rounds away decimal places",
    [SA_CAUSE_PRECISION] = "rounds away significant digits",
    [SA_CAUSE_LENGTH] = "refuses or cuts long values",
    [SA_CAUSE_CHARSET] = "lacks some characters",
    [SA_CAUSE_PADDING] = "pads or trims values",
    [SA_CAUSE_FRACTION] = "rounds fractions of a second",
    [SA_CAUSE_ZONE] = "drops or assumes a time zone",
    [SA_CAUSE_TIME_OF_DAY] = "drops the time of day",
    [SA_CAUSE_LABELS] = "lacks some labels",
    [SA_CAUSE_EXACTNESS] = "only approximates decimals",
    [SA_CAUSE_KIND] = "holds another kind of value",
    [SA_CAUSE_SHAPE] = "refuses some shapes",
    [SA_CAUSE_SRID] = "refuses or changes some SRIDs",
    [SA_N_CAUSES] = NULL,
};

const char *const sa_caveat_names[] = {
    "nul-character", "zero-date", "not-a-number", "date-range",   "object-size", "boolean-range", "json-form",
    "empty-enum",    "uuid-form", "zero-id",      "empty-string", "packet-size", "geometry-form", NULL,
};

const char *const sa_caveat_effects[] = {
    [SA_CAVEAT_NUL_CHARACTER] = "text with a NUL character would be refused",
    [SA_CAVEAT_ZERO_DATE] = "dates like 0000-00-00 would be refused",
    [SA_CAVEAT_NOT_A_NUMBER] = "NaN or infinity would be refused",
    [SA_CAVEAT_DATE_RANGE] = "dates that are BC, infinite or far past 9999 would be refused",
    [SA_CAVEAT_OBJECT_SIZE] = "values of a gigabyte or more would be refused",
    [SA_CAVEAT_BOOLEAN_RANGE] = "numbers other than 0 and 1 would be refused",
    [SA_CAVEAT_JSON_FORM] =
        "unusual JSON (repeated keys, long numbers, deep nesting, lone surrogates) would change or be refused",
    [SA_CAVEAT_EMPTY_ENUM] = "the empty string of an invalid label would be refused",
    [SA_CAVEAT_UUID_FORM] = "some UUIDs of version 8 and up would be refused",
    [SA_CAVEAT_ZERO_ID] = "an id of 0 would be replaced by the next number",
    [SA_CAVEAT_EMPTY_STRING] = "empty strings would become NULL",
    [SA_CAVEAT_PACKET_SIZE] = "values larger than the target's packet size would be refused",
    [SA_CAVEAT_GEOMETRY_FORM] =
        "empty shapes, curves in collections or points off the globe would change or be refused",
};

const SaLimit *
sa_limit_innermost(const SaLimit *limit)
{
    while (limit->inner != NULL)
        limit = limit->inner;
    return limit;
}

const char *
sa_verdict_special_value(const SaVerdict *verdict, SaCaveat caveat)
{
    SA_EACH(const SaLoss, loss, verdict->losses) {
        if (loss->caveat == 1U << caveat)
            return loss->witness;
    }
    return NULL;
}

const char *
sa_witness_text(SaArena *arena, const SaType *type, const char *witness)
{
    const gboolean is_text = type->base == SA_STRING || type->labels != NULL;
    const gboolean has_quotes = strchr(witness, '\'') != NULL;

    if (*witness == '\0' || (is_text && !has_quotes))
        return sa_arena_printf(arena, "'%s'", witness);
    return witness;
}
