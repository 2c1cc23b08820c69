{% import 'queries/common.sql' as common %}

{% macro result() %}
SELECT
    {% for c in keys + versioned %}
    src.{{ c }},
    {% endfor %}
    {% if deletes %}
    {{ '0 AS is_delete' if absent else 'src.is_delete' }},
    {% endif %}
    {{ common.action(actions) }} AS action
FROM {{ stage.source }} AS src
LEFT JOIN {{ snapshot }} AS dim ON {{ is_same_member }} AND dim.dbt_valid_to IS NULL
{% if absent %}
UNION ALL
SELECT
    {% for it in kept_keys + kept_attributes | selectattr("is_versioned") | list %}
    dim.{{ it.kept }},
    {% endfor %}
    1,
    {{ common.action(actions) }}
FROM {{ snapshot }} AS dim
WHERE dim.dbt_valid_to IS NULL
    AND dim.dimgen_is_delete = 0
    AND NOT EXISTS (SELECT 1 FROM {{ stage.source }} AS src WHERE {{ is_same_member }})
{% endif %}
{% endmacro %}
