{% macro result() %}
{% for check in checks %}
{% if not loop.first %}
UNION ALL
{% endif %}
SELECT '{{ check.name }}' AS check_name, {{ label }} AS table_name, {{ key_text('dim') }} AS offending_key
FROM {{ table }} AS dim
WHERE {{ check.condition }}
{% endfor %}
{% endmacro %}
