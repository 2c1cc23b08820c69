-- This only makes the table. A post-hook of {{ dimension }} moves the positions on, once it has its rows.
SELECT * FROM {{ existing }} AS seen WHERE 1 = 0
