{% macro result() %}
{% for lookup in lookups %}
SELECT 'missing_key' AS check_name, {{ label }} AS table_name, {{ lookup.offender }} AS offending_key
FROM {{ table }} AS fact
WHERE NOT {{ lookup.is_in_dimension }}
{%- if lookup.expected +%}
UNION ALL
SELECT 'wrong_version', {{ label }}, {{ lookup.offender }}
FROM {{ table }} AS fact
{{ lookup.join }}
WHERE {{ lookup.stored }} <> {{ lookup.expected }}
    AND {{ lookup.is_in_dimension }}
{%- endif +%}
UNION ALL
{% endfor %}
SELECT 'duplicate_fact' AS check_name, {{ label }} AS table_name, {{ key_text('fact') }} AS offending_key
FROM {{ table }} AS fact
GROUP BY {{ key_list('fact') }}
HAVING COUNT(*) > 1
{% endmacro %}
