SELECT problem, problems
FROM (
    SELECT
        {{ message }} AS problem,
        COUNT(*) OVER () AS problems,
        {% if puts_late_rows_last %}
        -- A late row is only skipped, and must not hide a fault.
        ROW_NUMBER() OVER (ORDER BY CASE WHEN guard_order = 5 THEN 1 ELSE 0 END, guard_order) AS step
        {% else %}
        ROW_NUMBER() OVER (ORDER BY guard_order) AS step
        {% endif %}
    FROM {{ problems }}
) AS ranked
WHERE step = 1
