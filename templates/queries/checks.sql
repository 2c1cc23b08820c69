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
GROUP BY dim.{{ row_key.stored }}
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
{% endmacro %}
