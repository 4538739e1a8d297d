/* Inside the lattice: looking for the ways in which one type's values fail to fit another. */
#pragma once

#include "types/lattice.h"

typedef struct {
    SaArena *arena;
    GPtrArray *losses; /* Of SaLoss. */
} SaInquiry;

/* Finds every loss. Returns SA_INCOMPATIBLE or SA_UNDECIDED if the sets cannot be compared, else SA_WIDENING. */
SaOutcome sa_inquire(SaInquiry *inquiry, const SaType *from, const SaType *to);

/* One for each kind; both types are of it. */
void sa_inquire_numbers(SaInquiry *inquiry, const SaType *from, const SaType *to);
void sa_inquire_strings(SaInquiry *inquiry, const SaType *from, const SaType *to);
void sa_inquire_sequences(SaInquiry *inquiry, const SaType *from, const SaType *to);
void sa_inquire_labels(SaInquiry *inquiry, const SaType *from, const SaType *to);
void sa_inquire_timestamps(SaInquiry *inquiry, const SaType *from, const SaType *to);
void sa_inquire_times(SaInquiry *inquiry, const SaType *from, const SaType *to);
/* An enum's or a set's values, in a string. */
void sa_inquire_labels_as_text(SaInquiry *inquiry, const SaType *from, const SaType *to);
/* Whether the verdict would rest on a label that a catalog could not show. */
gboolean sa_labels_in_doubt(const SaType *from, const SaType *to);

void sa_inquiry_add(SaInquiry *inquiry, SaCause cause, SaLimit limit, const char *witness);
/* A witness of one character so many times: aaa, or 256 x 'a'. */
const char *sa_inquiry_repeat(SaInquiry *inquiry, gint64 count, const char *character);
