/* Splitting the CREATE statements that SQLite keeps, for what no pragma tells. */
#pragma once

#include <glib.h>

/* A word, a comma, a text in quotes, or a group: round brackets with all that is in them. */
typedef struct {
    const char *start;
    const char *end;
} Token;

/* Of Token, which point into the text. Comments are left out. The caller frees it. */
GPtrArray *ddl_tokens(const char *sql);
/* The items of the first group, which has commas between them, each as an array of Token. The caller frees it. */
GPtrArray *ddl_items(const GPtrArray *tokens);
/* The position of the first token from a position on that is the keyword; tokens->len if none is. */
guint ddl_find(const GPtrArray *tokens, guint from, const char *keyword);
/* FALSE past the end. */
gboolean ddl_is(const GPtrArray *tokens, guint position, const char *keyword);
/* The text of the tokens from a position up to, but not, another. The caller frees it. NULL if there are none. */
char *ddl_text(const GPtrArray *tokens, guint from, guint to);
/* The text within the group at a position. The caller frees it. NULL if no group is there. */
char *ddl_group_text(const GPtrArray *tokens, guint position);
