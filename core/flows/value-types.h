/* The types of literals, and of what arithmetic and concatenation give: wide enough for whatever the operands hold. */
#pragma once

#include "flows/call.h"
#include "types/lattice.h"

/* The type of the literal NULL, which any function takes. */
extern const SaType sa_null_type;

gboolean sa_value_is_text(const SaType *type);
gboolean sa_value_is_number(const SaType *type);
gboolean sa_value_is_boolean(const SaType *type);

/* The lattice owns the types that these return. */
const SaType *sa_literal_type(SaLattice *lattice, const SaExpr *literal);
const SaType *sa_concatenation_type(SaLattice *lattice, const SaType *const *operands, guint count,
                                    gboolean has_format);
/* For UPPER, LOWER and TRIM. */
const SaType *sa_changed_text_type(SaLattice *lattice, const SaCall *call, const SaType *operand);
const SaType *sa_arithmetic_type(SaLattice *lattice, SaGives operation, const SaType *const *operands, guint count);
