{% macro mentions() %}
SELECT
    {% for value in known %}
    {{ value.value }} AS {{ value.name }},
    {% endfor %}
    ROW_NUMBER() OVER (PARTITION BY {{ mentioned_member }} ORDER BY {{ fact_order }}) AS copy_number
FROM {{ stage.source }} AS src
WHERE {{ names_member }}
    AND NOT EXISTS (SELECT 1 FROM {{ table }} AS dim WHERE {{ is_member }})
{% endmacro %}

{% macro result() %}
SELECT
    {{ cte.mentions }}.*,
    {% if load_date %}
    {{ load_date }} AS load_date,
    {% endif %}
{{ into }}FROM {{ cte.mentions }}
WHERE copy_number = 1
{% endmacro %}
