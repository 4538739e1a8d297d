-- For MySQL and MariaDB. REFERENCES shows every table, column and key of a database, and none of its rows.
CREATE USER 'schemaudit'@'localhost' IDENTIFIED BY 'choose a password';
GRANT REFERENCES ON shop.* TO 'schemaudit'@'localhost';

-- Only for probe = yes:
-- GRANT SELECT ON shop.* TO 'schemaudit'@'localhost';
