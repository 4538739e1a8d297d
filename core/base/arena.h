/* Memory for many small values that all end together. */
#pragma once

#include <glib.h>

typedef struct SaArena SaArena;

SaArena *sa_arena_new(void);
void sa_arena_free(SaArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SaArena, sa_arena_free)

/* Zeroed. */
gpointer sa_arena_alloc(SaArena *arena, gsize size);
#define sa_arena_make(arena, Type, count) ((Type *)sa_arena_alloc((arena), sizeof(Type) * (count)))

/* NULL stays NULL. */
char *sa_arena_text(SaArena *arena, const char *text);
char *sa_arena_text_len(SaArena *arena, const char *text, gsize length);
char *sa_arena_printf(SaArena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
char *sa_arena_vprintf(SaArena *arena, const char *format, va_list arguments) G_GNUC_PRINTF(2, 0);

/* Returns object, and destroys it with the arena, latest first. */
gpointer sa_arena_own(SaArena *arena, gpointer object, GDestroyNotify destroy);
/* Takes text from g_malloc(). */
char *sa_arena_take(SaArena *arena, char *text);
GPtrArray *sa_arena_list(SaArena *arena);
GHashTable *sa_arena_map(SaArena *arena, GHashFunc hash, GEqualFunc equal);
