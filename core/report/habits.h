/* Habits: losses that come from how two engines differ, and that nobody chose for one column. They are told from the
 * neutral types alone. */
#pragma once

#include "rules/result.h"

typedef enum {
    SA_HABIT_UNSIGNED_TO_SIGNED = 1 << 0, /* Integers of one width. */
    SA_HABIT_SIGNED_TO_UNSIGNED = 1 << 1,
    SA_HABIT_TEXT_TO_VARCHAR = 1 << 2, /* Text with no limit, to so many characters. */
    SA_HABIT_LARGE_TEXT = 1 << 3,      /* Text with no limit, to so many bytes. */
    SA_HABIT_LARGE_BINARY = 1 << 4,
    SA_HABIT_THREE_BYTE_CHARSET = 1 << 5,
    SA_HABIT_WHOLE_SECONDS = 1 << 6,
    SA_HABIT_CHAR_PADDING = 1 << 7,
    SA_HABIT_TRAILING_SPACES = 1 << 8, /* Keys that differ only in whether trailing spaces count. */
} SaHabit;

/* The SaHabit bits that explain all of a finding. 0 if any of its causes is no habit, or if it has rows that do not fit
 * today. */
guint sa_habits_of(const SaFinding *finding);
/* What --accept calls them: "large-text+3-byte-charset". */
const char *sa_habits_name(SaArena *arena, guint habits);
/* The SaCause bits that a coercion must allow. 0 for the habit of keys, which only a waiver accepts. */
guint sa_habits_causes(guint habits);
/* Why someone would accept them, in whole sentences. */
const char *sa_habits_reason(SaArena *arena, guint habits);
