#include "base/arena.h"

#include "base/error.h"

#include <string.h>

enum {
    FIRST_BLOCK = 1024,
    LARGEST_BLOCK = 256 * 1024,
};

typedef struct Owned {
    struct Owned *next;
    gpointer object;
    GDestroyNotify destroy;
} Owned;

struct SaArena {
    GSList *blocks;
    char *next;
    gsize left, block_size;
    Owned *owned;
};

SaArena *
sa_arena_new(void)
{
    SaArena *arena = g_new0(SaArena, 1);

    arena->block_size = FIRST_BLOCK;
    return arena;
}

void
sa_arena_free(SaArena *arena)
{
    for (const Owned *owned = arena->owned; owned; owned = owned->next)
        owned->destroy(owned->object);
    g_slist_free_full(arena->blocks, g_free);
    g_free(arena);
}

gpointer
sa_arena_alloc(SaArena *arena, gsize size)
{
    size = (MAX(size, 1) + 7) & ~(gsize)7;
    if (size > arena->left) {
        arena->left = MAX(size, arena->block_size);
        arena->next = g_malloc0(arena->left);
        arena->blocks = g_slist_prepend(arena->blocks, arena->next);
        arena->block_size = MIN(arena->block_size * 2, LARGEST_BLOCK);
    }
    arena->left -= size;
    arena->next += size;
    return arena->next - size;
}

char *
sa_arena_text_len(SaArena *arena, const char *text, gsize length)
{
    return memcpy(sa_arena_alloc(arena, length + 1), text, length);
}

char *
sa_arena_text(SaArena *arena, const char *text)
{
    return text ? sa_arena_text_len(arena, text, strlen(text)) : NULL;
}

char *
sa_arena_vprintf(SaArena *arena, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);

    return sa_arena_text(arena, text);
}

char *
sa_arena_printf(SaArena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = sa_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

gpointer
sa_arena_own(SaArena *arena, gpointer object, GDestroyNotify destroy)
{
    if (object) {
        Owned *owned = sa_arena_make(arena, Owned, 1);

        *owned = (Owned){ arena->owned, object, destroy };
        arena->owned = owned;
    }
    return object;
}

char *
sa_arena_take(SaArena *arena, char *text)
{
    return sa_arena_own(arena, text, g_free);
}

GPtrArray *
sa_arena_list(SaArena *arena)
{
    return sa_arena_own(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *
sa_arena_map(SaArena *arena, GHashFunc hash, GEqualFunc equal)
{
    return sa_arena_own(arena, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}

gpointer *
sa_each_start(const GPtrArray *array)
{
    return array && array->len ? array->pdata : NULL;
}

gpointer *
sa_each_end(const GPtrArray *array)
{
    return array && array->len ? array->pdata + array->len : NULL;
}
