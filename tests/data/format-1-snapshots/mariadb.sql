CREATE TABLE parent (
    id int unsigned AUTO_INCREMENT PRIMARY KEY,
    a int,
    b int,
    word varchar(40) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci,
    exact varchar(40) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin UNIQUE,
    old char(3) CHARACTER SET latin1 COLLATE latin1_swedish_ci,
    UNIQUE (a, b),
    UNIQUE (word(5), old DESC),
    INDEX (b),
    FULLTEXT (word)
) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
CREATE TABLE child (
    id bigint PRIMARY KEY,
    parent int unsigned,
    a int NOT NULL DEFAULT 1,
    b int,
    c int CHECK (c BETWEEN 1 AND 9),
    twice int AS (c * 2) VIRTUAL,
    thrice int AS (c * 3) STORED,
    unseen int INVISIBLE,
    feeling enum('ok', 'it''s', 'a\\b') DEFAULT 'ok',
    flags set('x', 'y'),
    yes tinyint(1),
    document json,
    `Mixed Case` varchar(9) DEFAULT NULL,
    seen timestamp(3) NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
    FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE,
    FOREIGN KEY (a, b) REFERENCES parent (a, b),
    CHECK (c > id OR lower(`Mixed Case`) <> 'it\'s')
) CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
CREATE TRIGGER touch BEFORE UPDATE ON child FOR EACH ROW SET NEW.c = 1;
CREATE TABLE events (day int NOT NULL PRIMARY KEY) PARTITION BY RANGE (day) (
    PARTITION early VALUES LESS THAN (10),
    PARTITION late VALUES LESS THAN MAXVALUE
);
CREATE TABLE scratch (a int, UNIQUE (a)) ENGINE = MEMORY;
CREATE VIEW words AS SELECT word FROM parent;
