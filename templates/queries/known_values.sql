{% set each_tick = 'PARTITION BY ' ~ member('src') ~ (', src.tick' if effective_at else '') ~ (', src.is_delete' if 'is_delete' in others else '') %}

{% macro result() %}
SELECT
    {% for name in keys + type0 + replaced + others + (type3_memory if 'is_copy' in others else []) %}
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
