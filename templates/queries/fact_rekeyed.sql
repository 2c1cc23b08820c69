{% macro result() %}
SELECT
    {% for input in inputs %}
    {{ input.value }} AS {{ input.name }},
    {% endfor %}
    {{ found }} AS new_key,
    COUNT(*) AS dimgen_facts
{{ into }}FROM {{ table }} AS fact
{{ join }}
WHERE {{ is_miskeyed }}
GROUP BY {% for input in inputs %}{{ input.value }}, {% endfor %}{{ found }}
{% endmacro %}
