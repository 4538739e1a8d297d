/* The character sets and sizes of string types. */
#pragma once

enum {
    MY_LONGEST_CHAR = 255,
    MY_TINY_BYTES = 255,
    MY_TEXT_BYTES = 65535,
    MY_MEDIUM_BYTES = 16777215,
};

typedef struct {
    const char *name;
    const char *neutral; /* NULL if it is not modelled. */
    int widest;          /* The most bytes in a character. */
} MyTypeCharset;

/* By the server's name. NULL if there is none. */
const MyTypeCharset *my_type_charset_named(const char *name);
/* By the neutral name, which may be NULL. */
const MyTypeCharset *my_type_charset_or_utf8mb4(const char *neutral);
