"""Reflects the columns and keys of each database with SQLAlchemy, as a comparison written on it would have to."""

import sys

import sqlalchemy


def reflect(url: str) -> int:
    inspector = sqlalchemy.inspect(sqlalchemy.create_engine(url))
    inspector.get_multi_pk_constraint()
    inspector.get_multi_unique_constraints()
    inspector.get_multi_foreign_keys()
    return sum(len(columns) for columns in inspector.get_multi_columns().values())


if __name__ == "__main__":
    print([reflect(url) for url in sys.argv[1:]])
