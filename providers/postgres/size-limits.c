#include "size-limits.h"

enum {
    WIDEST_ALIGNMENT = 8,
    MOST_DECLARED_DIGITS = 1000, /* A numeric with no precision is taken to have no more. */
    ORDINARY_VALUE_BYTES = 64,   /* Taken for a type that is not measured here, such as inet or a range. */
};

static guint
align_down(guint bytes)
{
    return bytes / WIDEST_ALIGNMENT * WIDEST_ALIGNMENT;
}

static SaSizeLimit *
add_index_limit(SaCatalog *catalog, const char *method, guint max_bytes)
{
    SaSizeLimit *limit = sa_catalog_add_size_limit(catalog);

    *limit = (SaSizeLimit){
        .flags = SA_SIZE_OF_INDEX | SA_SIZE_COMPRESSES | SA_SIZE_MAPS_ALL_COLUMNS,
        .method = sa_catalog_text(catalog, method),
        .max_bytes = max_bytes,
        .header_bytes = 8,
        .null_map_unit = WIDEST_ALIGNMENT,
        .short_length_bytes = 1,
        .long_length_bytes = 4,
    };
    return limit;
}

/* Hash and SP-GiST indexes take any length. What fits a GiST index depends on the other rows. */
void
pg_add_size_limits(SaCatalog *catalog, guint page_bytes)
{
    const guint third_of_page = align_down((page_bytes - 56) / 3);

    /* TOAST leaves a value of up to 24 bytes in the row, and replaces a longer one by a pointer. */
    *sa_catalog_add_size_limit(catalog) = (SaSizeLimit){
        .flags = SA_SIZE_MAPS_ALL_COLUMNS,
        .max_bytes = page_bytes - 32,
        .header_bytes = 24,
        .null_map_unit = WIDEST_ALIGNMENT,
        .short_length_bytes = 1,
        .long_length_bytes = 4,
        .longest_inline = 23,
        .overflow_bytes = 18,
    };
    add_index_limit(catalog, NULL, third_of_page - 8); /* A B-tree keeps room for a row's address. */
    add_index_limit(catalog, "gin", third_of_page)->flags |= SA_SIZE_OF_EACH_ITEM;
    /* A BRIN entry fills a page with two values of each column, the least and the greatest. */
    add_index_limit(catalog, "brin", align_down((page_bytes - 40) / 2));
}

static SaTypeStorage
fixed(guint bytes, guint alignment)
{
    return (SaTypeStorage){ .bytes = bytes, .alignment = alignment };
}

static SaTypeStorage
variable(guint most_bytes)
{
    return (SaTypeStorage){ .bytes = most_bytes, .alignment = 4, .is_variable = TRUE, .can_overflow = TRUE };
}

static SaTypeStorage
storage_of(const SaType *type)
{
    switch (type->base) {
    case SA_BOOLEAN:
        return fixed(1, 1);
    case SA_INTEGER:
    case SA_FLOAT:
        return fixed((guint)type->bits / 8, (guint)type->bits / 8);
    case SA_DATE:
    case SA_ENUM:
        return fixed(4, 4);
    case SA_MONEY:
    case SA_TIMESTAMP:
        return fixed(8, 8);
    case SA_TIME:
        return fixed(type->zoned ? 12 : 8, 8);
    case SA_INTERVAL:
        return fixed(16, 8);
    case SA_UUID:
        return fixed(16, 1);
    case SA_DECIMAL: /* A header, and two bytes for four digits, counted from the point in both directions. */
        return variable(2 + 2 * ((guint)MIN(type->precision, MOST_DECLARED_DIGITS) / 4 + 2));
    case SA_BITS:
        return variable(type->length == SA_UNBOUNDED ? 0 : 4 + ((guint)type->length + 7) / 8);
    case SA_STRING:
    case SA_BINARY:
    case SA_VECTOR:
    case SA_XML:
    case SA_HSTORE:
    case SA_JSON:
    case SA_ARRAY:
        return variable(0);
    default:
        return variable(ORDINARY_VALUE_BYTES);
    }
}

void
pg_measure_type(const SaType *type, SaTypeStorage *storage)
{
    *storage = storage_of(type);
}
