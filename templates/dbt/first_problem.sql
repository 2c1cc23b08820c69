SELECT problem, problems
FROM (
    SELECT
        {{ message }} AS problem,
        COUNT(*) OVER () AS problems,
        ROW_NUMBER() OVER (ORDER BY guard_order) AS step
    FROM {{ problems }}
) AS ranked
WHERE step = 1
