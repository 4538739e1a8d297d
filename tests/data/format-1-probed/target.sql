CREATE TYPE status AS ENUM ('new', 'paid');
CREATE TYPE pair AS (a int4, b text);
CREATE TABLE customers (
    id serial PRIMARY KEY,
    name varchar(5) NOT NULL UNIQUE,
    region text NOT NULL,
    score int,
    rank int,
    tags int4[],
    place pair,
    stay tsrange
);
CREATE TABLE orders (
    id int8 PRIMARY KEY,
    customer_id int8,
    status status NOT NULL DEFAULT 'paid',
    total numeric(10, 2),
    placed_at timestamptz CHECK (placed_at > '2000-01-01')
);
CREATE UNLOGGED TABLE events (at int NOT NULL, what text);
INSERT INTO customers (id, name, region) VALUES (7, 'Cy', 'west');
