CREATE EXTENSION hstore;
CREATE DOMAIN address AS inet;
CREATE DOMAIN above_zero AS int CHECK (VALUE > 0);
CREATE TYPE span AS RANGE (subtype = float8);
CREATE TYPE steps AS RANGE (subtype = above_zero);
CREATE TYPE hosts AS RANGE (subtype = inet);
CREATE TYPE nothing AS ();
CREATE TYPE inner_part AS ("it's" inet[], day date, price money, doc json);
CREATE TYPE outer_part AS (part inner_part, parts inner_part[], n above_zero, s span, r int4range, p point, k steps);
CREATE TABLE t (
    ip inet, ips inet[], named address, net cidr, mac macaddr, mac8 macaddr8, price money, page xml, tags hstore,
    doc json, docs json[], days daterange, many int8multirange, s span, ss span_multirange, k steps, h hosts,
    e nothing, whole outer_part, wholes outer_part[]
);
