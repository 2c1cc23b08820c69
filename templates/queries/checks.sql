{% macro stored_rows() %}
SELECT
    dim.*,
    {% for value in beside %}
    {{ value.value }} AS {{ value.name }},
    {% endfor %}
FROM {{ table }} AS dim
WHERE {{ has_key }}
{% endmacro %}

{% macro result() %}
SELECT 'duplicate_surrogate_key' AS check_name, {{ label }} AS table_name, {{ surrogate_text }} AS offending_key
FROM {{ table }} AS dim
GROUP BY {{ row_identity }}
HAVING COUNT(*) > 1
UNION ALL
SELECT 'null_business_key', {{ label }}, {{ surrogate_text }}
FROM {{ table }} AS dim
WHERE {{ lacks_key }}
{%- for check in checks +%}
UNION ALL
SELECT DISTINCT '{{ check.name }}', {{ label }}, {{ key_text('dim') }}
FROM {{ cte.stored_rows }} AS dim
WHERE {{ check.condition }}
{%- endfor %}
{%- for key, name in specials +%}
UNION ALL
SELECT 'missing_special_member', {{ label }}, {{ name }}
FROM (SELECT COUNT(*) AS dimgen_rows FROM {{ table }} AS dim WHERE dim.{{ row_key.stored }} = {{ key }}) AS checked_rows
WHERE dimgen_rows = 0
{%- endfor %}
{%- if position_table +%}
UNION ALL
SELECT 'several_positions', {{ label }}, {{ key_text('seen') }}
FROM {{ position_table }} AS seen
GROUP BY {{ key_list('seen') }}
HAVING COUNT(*) > 1
{%- endif %}
{% endmacro %}
