{% set each_tick = 'PARTITION BY ' ~ member('src') ~ (', src.tick' if effective_at else '') ~ (', src.is_delete' if 'is_delete' in others else '') %}

{# The latest `value` that a row of the tick states in the column `c`. #}
{% macro latest_stated(c, value, otherwise) %}
CASE WHEN src.{{ c.is_stated }} = 1 THEN src.{{ value }} ELSE FIRST_VALUE({{ 'CASE WHEN ' ~ withheld ~ ' THEN ' ~ otherwise ~ ' ELSE src.' ~ value ~ ' END' if withheld else 'src.' ~ value }}) OVER (
    {{ each_tick }}
    ORDER BY src.{{ c.is_stated }} DESC, {{ latest_first }} ROWS UNBOUNDED PRECEDING
) END AS {{ value }}
{%- endmacro %}

{% macro result() %}
SELECT
    {% for c in keys + type0 + replaced %}
    {% if splice and c.is_stated %}
    {{ latest_stated(c, c, 'NULL') }},
    {% else %}
    src.{{ c }},
    {% endif %}
    {% endfor %}
    {% for c in with_markers if splice %}
    {{ latest_stated(c, c.is_stated, 0) }},
    {% endfor %}
    {% for name in others + (type3_memory if 'is_copy' in others else []) %}
    src.{{ name }},
    {% endfor %}
    {% for c in type1_5 %}
    {% set given = 'CASE WHEN ' ~ withheld ~ ' THEN NULL ELSE src.' ~ c ~ ' END' if withheld else 'src.' ~ c %}
    COALESCE(src.{{ c }}, FIRST_VALUE({{ given }}) OVER (
        {{ each_tick }}
        ORDER BY CASE WHEN src.{{ c }} IS NULL THEN 1 ELSE 0 END, {{ latest_first }} ROWS UNBOUNDED PRECEDING
    )) AS {{ c }},
    {% endfor %}
FROM {{ rows }} AS src
{% if join %}
{{ join }}
{% endif %}
{% endmacro %}
