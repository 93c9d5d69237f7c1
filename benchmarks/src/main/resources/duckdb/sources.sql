-- Each has the columns id, k, j and s, and takes the place of $ in every statement.
big
small
(FROM big WHERE j <> 3)
(SELECT i id, (i % 100003)::int k, (i % 5)::int j, 'row ' || i s FROM range(300000) t(i))
read_parquet('FOLDER/big.parquet')
read_parquet('FOLDER/small.parquet')
read_csv('FOLDER/big.csv')
(SELECT id, min(k) k, min(j) j, 'row ' || id s FROM big GROUP BY id)
(SELECT id, k, j, s || row_number() OVER () s FROM big)
(FROM small UNION ALL SELECT id + 1, k, j, s FROM small WHERE id < 110000)
