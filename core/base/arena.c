#include "base/arena.h"

#include "base/error.h"

#include <string.h>

enum {
    ALIGNMENT = 8,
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
    char *next; /* The unused part of the latest block. */
    gsize left;
    gsize block_size; /* Of the next block. */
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
    size = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->left) {
        arena->left = MAX(size, arena->block_size);
        arena->next = g_malloc0(arena->left);
        arena->blocks = g_slist_prepend(arena->blocks, arena->next);
        arena->block_size = MIN(arena->block_size * 2, LARGEST_BLOCK);
    }
    gpointer memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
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

        *owned = (Owned){ .next = arena->owned, .object = object, .destroy = destroy };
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
    if (!array || array->len == 0)
        return NULL;
    return array->pdata;
}

gpointer *
sa_each_end(const GPtrArray *array)
{
    if (!array || array->len == 0)
        return NULL;
    return array->pdata + array->len;
}
