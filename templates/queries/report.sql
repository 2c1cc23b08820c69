{% macro result() %}
SELECT
    {% for count in counts %}
    {{ figures[loop.index0] or 0 }} AS {{ count.name }},
    {% endfor %}
{% if by_member %}
{{ into }}FROM (
    SELECT
    {% for count in counts if count.condition %}
        MAX(CASE WHEN {{ count.condition }} THEN 1 ELSE 0 END) AS {{ count.name }},
    {% endfor %}
    FROM {{ stage.changes }}
    GROUP BY {{ member('') }}
) AS by_member
{% else %}
{{ into }}FROM {{ stage.changes }}
{% endif %}
{% endmacro %}
