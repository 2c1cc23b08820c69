{% macro result() %}
SELECT COUNT(*) AS dimgen_facts
{{ into }}FROM {{ table }} AS fact
{% for filter in filters %}
{% if not loop.first %}
UNION ALL
SELECT COUNT(*) FROM {{ table }} AS fact
{% endif %}
WHERE {{ filter }}
{% endfor %}
{% endmacro %}
