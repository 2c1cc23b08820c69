{% macro current() %}
SELECT
    {% for c in current_columns %}
    dim.{{ c.stored }},
    {% endfor %}
FROM {{ current_rows }} AS dim
{%- for condition in exists_today +%}
{{ 'WHERE' if loop.first else '    AND' }} {{ condition }}
{%- endfor %}
{% endmacro %}

{% macro then_and_now() %}
SELECT
    {% for column in history_columns %}
    {% if column.now %}
    dim.{{ column.stored }} AS {{ column.then }},
    FIRST_VALUE(dim.{{ column.stored }}) OVER (PARTITION BY {{ each_member }} ORDER BY {{ latest_first }} ROWS UNBOUNDED PRECEDING) AS {{ column.now }},
    {% else %}
    dim.{{ column.stored }},
    {% endif %}
    {% endfor %}
FROM {{ table }} AS dim
{%- endmacro %}
