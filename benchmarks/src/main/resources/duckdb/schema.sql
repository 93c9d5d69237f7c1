-- Four row groups, and one. FOLDER is a directory for files.
CREATE TABLE big AS SELECT i id, (i * 7919 % 100003)::int k, (i % 5)::int j, 'some text of a row, number ' || i s FROM range(491520) t(i);
CREATE TABLE small AS SELECT id, k, j, repeat(s, 8) s FROM big WHERE id < 120000;
CREATE TABLE d AS SELECT i::int k, 'n' || i n FROM range(0, 100003, 2) t(i);
CREATE TABLE zones AS SELECT i::int lo, i::int + 9000 hi FROM range(0, 100003, 10000) t(i);
CREATE TABLE target AS SELECT id, id w FROM big;
COPY big TO 'FOLDER/big.parquet';
COPY small TO 'FOLDER/small.parquet';
COPY big TO 'FOLDER/big.csv';
CREATE MACRO work(x) AS (hash(md5(x)) % 1000)::int;
