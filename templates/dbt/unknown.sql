UNION ALL
-- {{ about }}
SELECT
    {% for item in items %}
    {{ item }}{{ '' if loop.last else ',' }}
    {% endfor %}
{% if table %}
FROM (SELECT COUNT(*) AS stored_rows FROM {{ table }} AS dim WHERE dim.{{ key }} = {{ value }}) AS counted
WHERE counted.stored_rows = 0
{% endif %}
