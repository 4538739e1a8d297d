/* What provider modules see of types. They include it through provider.h. */
#pragma once

#include "base/public.h"

/* A later release may add members, and their order means nothing: use a switch with a default. */
typedef enum {
    SA_UNKNOWN,
    SA_BOOLEAN,
    SA_INTEGER,
    SA_DECIMAL,
    SA_FLOAT,
    SA_NUMBER, /* Any number, however it is stored. Only contracts state it. */
    SA_STRING,
    SA_BINARY,
    SA_BITS,     /* A string of bits: 01 is not 1. */
    SA_BITFIELD, /* Bits that make a number: 01 is 1. */
    SA_DATE,
    SA_TIMESTAMP,
    SA_TIME,     /* 00:00:00 to 24:00:00 */
    SA_DURATION, /* -838:59:59 to 838:59:59 */
    SA_INTERVAL,
    SA_YEAR,
    SA_UUID,
    SA_JSON,
    SA_ENUM,
    SA_SET,
    SA_ARRAY,
    SA_RANGE,
    SA_MULTIRANGE,
    SA_COMPOSITE,
    SA_MONEY,
    SA_IP_ADDRESS,
    SA_MAC_ADDRESS,
    SA_XML,
    SA_HSTORE, /* Keys and values, all of them text. */
    SA_VECTOR,
    SA_GEOMETRY,
} SaBase;

/* Special values that a type holds besides the ordinary ones. Those that a target lacks are caveats. */
typedef enum {
    SA_HOLDS_NUL = 1 << 0,
    SA_HOLDS_ZERO_DATE = 1 << 1,
    SA_HOLDS_ZERO_IN_DATE = 1 << 2, /* Dates that no calendar has, such as 2024-00-15. */
    SA_HOLDS_NAN = 1 << 3,
    SA_HOLDS_INFINITY = 1 << 4,
    SA_HOLDS_FAR_DATE = 1 << 5,  /* Before year 1, after year 9999, or infinite. */
    SA_HOLDS_VAST_DATE = 1 << 6, /* After year 294276. */
    SA_HOLDS_HUGE = 1 << 7,      /* Values of a gigabyte and more. */
    SA_HOLDS_JSON_DUPLICATES = 1 << 8,
    SA_HOLDS_JSON_LONG_NUMBERS = 1 << 9, /* More digits than a double or a 64-bit integer keeps. */
    SA_HOLDS_JSON_DEPTH_32 = 1 << 10,
    SA_HOLDS_JSON_DEPTH_101 = 1 << 11,
    SA_HOLDS_JSON_TYPED = 1 << 12,     /* Scalars of SQL types, which turn into strings when read. */
    SA_HOLDS_JSON_MALFORMED = 1 << 13, /* Text that is nearly JSON. */
    SA_HOLDS_EMPTY_ENUM = 1 << 14,     /* An empty string that is no label. */
    SA_HOLDS_ANY_UUID = 1 << 15,       /* Version 8 and up, with a variant byte of 0x01 to 0x80. */
    SA_MEANS_BOOLEAN = 1 << 16,        /* An integer that is a boolean by custom. */
    SA_UNSURE_LABELS = 1 << 17,        /* A ? in a label may stand for a character that the catalog cannot show. */
    SA_HOLDS_JSON_SURROGATE = 1 << 18, /* A \u escape for half of a surrogate pair. */
    SA_HOLDS_EMPTY_SHAPE = 1 << 19,    /* Such as POINT EMPTY. An empty GEOMETRYCOLLECTION is ordinary. */
    SA_HOLDS_CURVE_INSIDE = 1 << 20,   /* A GEOMETRYCOLLECTION that contains a curve or a surface. */
    SA_HOLDS_OFF_GLOBE = 1 << 21,      /* A longitude past 180 degrees or a latitude past 90, in SRID 4326. */
} SaTrait;

/* What an SA_IP_ADDRESS holds, in SaType.address_forms. */
typedef enum {
    SA_ADDRESS_IPV4 = 1 << 0,
    SA_ADDRESS_IPV6 = 1 << 1,
    SA_ADDRESS_NETWORK = 1 << 2,         /* 192.0.2.0/24 */
    SA_ADDRESS_HOST_IN_NETWORK = 1 << 3, /* 192.0.2.1/24 */
} SaAddressForm;

/* What an SA_GEOMETRY holds, in SaType.coordinates. */
typedef enum {
    SA_COORDINATES_XY = 1 << 0,
    SA_COORDINATES_XYZ = 1 << 1,
    SA_COORDINATES_XYM = 1 << 2,
    SA_COORDINATES_XYZM = 1 << 3,
} SaCoordinates;

#define SA_ANY_SRID (-1)
/* Longitude and latitude on WGS 84. */
#define SA_WGS84_SRID 4326

/* An interval's finest unit, in SaType.scale, when it is coarser than a second. */
enum {
    SA_UNIT_YEAR = -5,
    SA_UNIT_MONTH,
    SA_UNIT_DAY,
    SA_UNIT_HOUR,
    SA_UNIT_MINUTE,
};

#define SA_UNBOUNDED G_MAXINT32

typedef struct SaProvider SaProvider;
typedef struct SaDialect SaDialect;
typedef struct SaType SaType;
typedef struct SaSpelling SaSpelling;

/* What a spelling means depends on where it is read. */
struct SaDialect {
    const char *engine;         /* The provider's name. */
    const SaProvider *provider; /* NULL for a snapshot whose module is not installed. */
    const char *server;         /* Which of the provider's servers: "mariadb". */
    guint version;              /* 101119 for 10.11.19; 0 when no server is known. */
    const char *charset;        /* The neutral name of the default character set; NULL for utf8. */

    /* The provider's members of these names, or NULL where there is no provider. */
    gboolean backslash_escapes;
    SaType *(*read_type)(SaSpelling *spelling, const SaDialect *dialect);
    void (*propose_types)(const SaType *type, const SaDialect *dialect, GPtrArray *spellings);

    gboolean is_format_1; /* The catalog is from a snapshot of format 1, which stores more types as unknown. */
};

/* One field of a composite type. */
typedef struct {
    char *name;
    SaType *type;
} SaTypeField;

/* The room that a value takes in a row or an index entry. All zero where the provider does not say. */
typedef struct {
    guint bytes;           /* At most. 0 for strings, whose length tells, and for other types that have no bound. */
    guint alignment;       /* It starts at a multiple of so many bytes; 0 for anywhere. */
    gboolean is_variable;  /* Its length is stored with it. */
    gboolean can_overflow; /* The server can move a long value out of a row that is too large. */
} SaTypeStorage;

/* A set of values. Only the functions below make one, and nothing changes one that a catalog holds. */
struct SaType {
    SaBase base;
    guint traits; /* SaTrait bits. A type that holds other types has none of its own. */
    char *neutral;
    char *native;             /* As the engine spells it; the neutral spelling where there is no engine. */
    char *alias;              /* The name of the domain or enum type, or NULL. */
    const SaDialect *dialect; /* NULL for a neutral type. */
    int bits;                 /* Integers, floats and the elements of vectors; 0 for any width. */
    int precision;            /* Decimal digits, or SA_UNBOUNDED. */
    int scale;                /* Digits after the point, of a number or of a second; or SA_UNBOUNDED. */
    char *min;                /* Numbers, as decimal text; NULL for no bound. */
    char *max;
    int length;          /* Characters, bytes, bits or dimensions, or SA_UNBOUNDED. */
    gboolean in_bytes;   /* A string's length counts bytes of its character set. */
    gboolean fixed;      /* Values are padded to the length. */
    const char *charset; /* Strings: the neutral name. */
    gboolean zoned;
    int last_year;         /* A timestamp that counts seconds from 1970 ends in 2038 or 2106; else 0. */
    GPtrArray *labels;     /* Of char. */
    SaType *element;       /* Arrays only. */
    guint number;          /* Its place among a finished catalog's types, from 1. */
    SaType *subtype;       /* Ranges and multiranges only: the type of their bounds. */
    GPtrArray *fields;     /* Composites only. Of SaTypeField, in order. */
    SaTypeStorage storage; /* Set by sa_catalog_measure_types(). */
    guint address_forms;   /* IP addresses only: SaAddressForm bits. */

    /* Geometries only. */
    guint shapes;      /* Bit n stands for sa_shape_name(n). */
    guint coordinates; /* SaCoordinates bits. */
    int srid;          /* Or SA_ANY_SRID. */
    gboolean is_geography;
};

/* Makes a type from a neutral spelling, as in schemaudit-types(7). NULL if it is not one. */
SA_API SaType *sa_type_new(guint traits, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* An SA_ENUM or SA_SET of these labels. */
SA_API SaType *sa_type_new_labels(guint traits, SaBase base, const GPtrArray *labels);
/* A type that is not modelled. It equals only the same identity on the same engine. */
SA_API SaType *sa_type_new_unknown(const char *identity);
/* In an identity, what limits the values of a type's parts comes last, each limit after this. */
#define SA_CHECKS_IN_IDENTITY " check "

/* The next four take the types that they are given, even when they fail. They return NULL if one of those is NULL, if
 * the result would nest more than 64 deep, or if a composite's spelling would be longer than a mebibyte. */
SA_API SaType *sa_type_new_array(SaType *element);
/* The subtype must be a number, a date or a time. A range of integers or dates is discrete, and stored as [a,b); use
 * sa_type_new_unknown() for one that the engine stores otherwise. */
SA_API SaType *sa_type_new_range(SaType *subtype);
SA_API SaType *sa_type_new_multirange(SaType *subtype);
/* The names are copied, and must differ from each other. The two arrays remain the caller's. */
SA_API SaType *sa_type_new_composite(guint n_fields, const char *const *names, SaType *const *types);

/* A deep copy that belongs to no catalog. */
SA_API SaType *sa_type_copy(const SaType *type);
SA_API void sa_type_free(SaType *type);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SaType, sa_type_free)

/* Whether it is an integer, a decimal, a float or any number. */
SA_API gboolean sa_type_is_number(const SaType *type);
/* The characters in the longest value of an enum or a set. */
SA_API int sa_type_longest_label_value(const SaType *type);

/* The name of a shape in lower case, such as "point", counting from 0. NULL after the last. */
SA_API const char *sa_shape_name(guint number);
/* The name of the one shape that a geometry holds. NULL if it holds several. */
SA_API const char *sa_type_only_shape(const SaType *geometry);

/* A type's spelling, split: "Timestamp(3) with time zone[]" is four words, one parameter and one dimension. */
struct SaSpelling {
    GPtrArray *words;      /* In lower case. A "quoted name" keeps its quotes and its case. */
    GPtrArray *parameters; /* 'Labels' are unquoted. */
    gboolean labelled;     /* The parameters were in quotes. */
    guint dimensions;
};

/* Removes the words of a phrase, wherever they stand together. FALSE if they do not. */
SA_API gboolean sa_spelling_take(SaSpelling *spelling, const char *phrase);
/* Removes a phrase and the word after it, which the caller frees. NULL if they are not there. */
SA_API char *sa_spelling_take_after(SaSpelling *spelling, const char *phrase);
/* Whether the words that remain are one of the phrases in "int|integer|double precision". */
SA_API gboolean sa_spelling_is(const SaSpelling *spelling, const char *phrases);
/* Reads a parameter into value, which an absent one leaves alone. FALSE if it is no number from min to max. */
SA_API gboolean sa_spelling_number(const SaSpelling *spelling, guint index, gint64 min, gint64 max, gint64 *value);
/* Splits a spelling and has the dialect's provider read it; a NULL dialect reads a neutral one. NULL if it cannot. */
SA_API SaType *sa_type_read(const char *text, const SaDialect *dialect);

/* One thing that a value must satisfy to arrive unchanged. An array satisfies it when each element does. */
typedef enum {
    SA_LIMIT_MIN,           /* Not below text: a number, a time, or a timestamp in UTC. */
    SA_LIMIT_MAX,           /* Not above text. */
    SA_LIMIT_SCALE,         /* At most number digits after the point, of a number or a second; or an SA_UNIT. */
    SA_LIMIT_FLOAT,         /* A binary float of number bits holds it exactly. */
    SA_LIMIT_LONGEST,       /* At most number characters, bytes, bits or dimensions. */
    SA_LIMIT_SHORTEST,      /* At least as many. */
    SA_LIMIT_BYTES,         /* At most number bytes in the character set text. */
    SA_LIMIT_CHARSET,       /* Only characters of the character set text. */
    SA_LIMIT_TRIMMED,       /* No trailing space. */
    SA_LIMIT_MIDNIGHT,      /* No time of day. */
    SA_LIMIT_CLOCK,         /* An interval with no months or days. */
    SA_LIMIT_LABELS,        /* One of labels; if number is 1, a set of them. */
    SA_LIMIT_ORDINARY,      /* Not the special value of the SaTrait number. */
    SA_LIMIT_NOTHING,       /* No value does. */
    SA_LIMIT_UNCOUNTED,     /* No query can decide, for the reason in text. Never reaches a provider. */
    SA_LIMIT_MONTH_AND_DAY, /* A date whose month and day are not 0, or else the zero date. */
    SA_LIMIT_DAY_IN_MONTH,  /* A date whose day is not past the end of its month. */
    SA_LIMIT_ADDRESS,       /* An IP address that has only the SaAddressForm bits in number. */
    SA_LIMIT_SHORT_MAC,     /* A MAC address of eight bytes that stands for one of six. */
    SA_LIMIT_SHAPES,        /* A geometry of one of the shapes in number, as in SaType.shapes. */
    SA_LIMIT_COORDINATES,   /* A geometry with one of the SaCoordinates bits in number. */
    SA_LIMIT_SRID,          /* A geometry whose SRID is number. */
    SA_LIMIT_PATTERN, /* Text, or bytes in lower-case hexadecimal, that the regular expression text matches whole. */
    SA_LIMIT_JSON,    /* Text that is JSON. */
    SA_LIMIT_UTF8,    /* Bytes that are UTF-8. */

    /* Under these, the limit inner applies to something within the value. */
    SA_LIMIT_BOUNDS,  /* Each bound of a range or a multirange. */
    SA_LIMIT_FIELD,   /* The field of a composite that has the index number. */
    SA_LIMIT_AS_JSON, /* Text as a document, if it is JSON. */
    SA_LIMIT_AS_TEXT, /* Bytes as text, if they are UTF-8. */
} SaLimitKind;

typedef struct SaLimit {
    SaLimitKind kind;
    gint64 number;
    const char *text;
    const GPtrArray *labels;
    const struct SaLimit *inner;
} SaLimit;

/* The last of a chain of inner limits, or else the limit itself. */
SA_API const SaLimit *sa_limit_innermost(const SaLimit *limit);

/* A regular expression that matches any character that a set lacks. Each code point is written in hexadecimal, eight
 * digits wide, between before and after. The caller frees it. */
SA_API char *sa_charset_unrepresentable_pattern(const char *charset, const char *before, const char *after);
