{# The states in a snapshot. #}
{% set in_order = 'PARTITION BY ' ~ kept_member ~ ' ORDER BY dim.dbt_valid_from' %}

{% macro result() %}
SELECT
    {% for it in kept_keys + kept_attributes %}
    {% if it.ignores_case %}
    FIRST_VALUE(dim.{{ it.kept }}) OVER ({{ in_order }}) AS {{ it.name }},
    {% else %}
    dim.{{ it.kept }}{{ '' if it.name == it.kept else ' AS ' ~ it.name }},
    {% endif %}
    {% endfor %}
    {% for c in type3_memory %}
    {{ c.null }} AS {{ c }},
    {% endfor %}
    {% if source_reason %}
    dim.dimgen_reason AS reason,
    {% endif %}
    {% if deletes %}
    dim.dimgen_is_delete AS is_delete,
    {% endif %}
    {% if is_plain %}
    {% if backdates %}
    dim.dimgen_changed_on AS first_tick,
    CASE WHEN ROW_NUMBER() OVER ({{ in_order }}) = 1 THEN {{ first_valid_from }} ELSE dim.dimgen_changed_on END AS start_tick,
    {% else %}
    dim.dimgen_changed_on AS start_tick,
    {% endif %}
    LEAD(dim.dimgen_changed_on) OVER ({{ in_order }}) AS next_start,
    {% else %}
    {% if gaps %}
    dim.dimgen_changed_on AS delete_tick,
    {% endif %}
    {% if backdates %}
    {{ first_valid_from }} AS first_start,
    {% endif %}
    {% if deletes and type1_5 %}
    1 AS phase,
    {% endif %}
    dim.dimgen_changed_on AS tick,
    {% endif %}
    dim.dbt_valid_from
FROM {{ snapshot }} AS dim
{% endmacro %}
