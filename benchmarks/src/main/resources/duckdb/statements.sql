-- work() is dear, and so shows how many threads run the pipeline that calls it.
SELECT sum(work(s)) FROM $ t
SELECT id FROM $ t WHERE work(s) = 7
SELECT j, sum(work(s)) FROM $ t GROUP BY j
SELECT k, sum(work(s)) FROM $ t GROUP BY k
SELECT j, count(DISTINCT work(s)) FROM $ t GROUP BY j
SELECT count(DISTINCT work(s)) FROM $ t
SELECT j, k % 10, sum(work(s)) FROM $ t GROUP BY ROLLUP (1, 2)
SELECT DISTINCT work(s) FROM $ t
SELECT id, work(s) w FROM $ t ORDER BY w
SELECT id FROM $ t ORDER BY work(s), id LIMIT 10
SELECT sum(w) FROM (SELECT work(s) w FROM $ t LIMIT 400000)
SELECT id FROM $ t WHERE work(s) = 7 AND id % 10 = 0 LIMIT 100
SELECT sum(w) FROM (SELECT work(s) w FROM $ t LIMIT 90%)
SELECT sum(work(s || n)) FROM $ t JOIN d USING (k)
SELECT sum(work(concat(s, n))) FROM $ t FULL JOIN d USING (k)
SELECT count(*) FROM d WHERE k IN (SELECT work(s) FROM $ t)
SELECT count(*) FROM $ t WHERE work(s) NOT IN (SELECT k FROM d)
SELECT count(*) FROM $ t JOIN zones ON work(s) < lo
SELECT count(*) FROM $ t FULL JOIN zones ON (k::bigint * lo + hi) % 97 = 5
SELECT sum(work(s || lo)) FROM $ t ASOF JOIN (SELECT k lo, k % 5 j FROM d) z ON t.j = z.j AND t.k >= z.lo
SELECT count(*) FROM $ t JOIN (SELECT k * 5 lo, k * 5 + 12 hi FROM d) z ON t.id >= lo AND t.id + work(s) // 999 < hi
SELECT sum(work(s)) FROM $ t POSITIONAL JOIN d
SELECT sum(work(s || r)) FROM (SELECT s, rank() OVER (PARTITION BY k ORDER BY id) r FROM $ t)
SELECT sum(m) FROM (SELECT median(k) OVER (ORDER BY id ROWS 20 PRECEDING) m FROM $ t)
SELECT count(*) FROM $ t WHERE work(s) > (SELECT avg(k % 1000) FROM d WHERE d.k % 5 = t.j)
WITH c AS MATERIALIZED (SELECT id, s FROM $ t) SELECT (SELECT sum(work(s)) FROM c), (SELECT max(id) FROM c)
WITH RECURSIVE r(i, n) AS (SELECT sum(work(s)), 0 FROM $ t UNION ALL SELECT i + 1, n + 1 FROM r WHERE n < 50) SELECT max(i) FROM r
SELECT sum(work(u)) FROM (SELECT unnest([s, 'x']) u FROM $ t WHERE id % 2 = 0)
SELECT sum(w) FROM (SELECT work(s) w FROM $ t) USING SAMPLE 1000 ROWS
INSERT INTO target SELECT id, work(s) FROM $ t
CREATE TABLE made AS SELECT id, work(s) w FROM $ t
DELETE FROM target WHERE id IN (SELECT id FROM $ t WHERE work(s) = 7)
UPDATE target SET w = 0 WHERE id IN (SELECT id FROM $ t WHERE work(s) = 7)
COPY (SELECT id, work(s) w FROM $ t) TO 'FOLDER/out.parquet'
