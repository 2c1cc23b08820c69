{# The states in a snapshot. With only Type 2 columns there is nothing to fold: each state is a version. #}
{% set in_order = 'PARTITION BY ' ~ kept_member ~ ' ORDER BY dim.dbt_valid_from' %}

{% macro timeline() %}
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
{% if only_late %}
WHERE EXISTS (SELECT 1 FROM {{ stage.judged }} AS src WHERE {{ is_same_member }} AND src.action = 'late')
{% endif %}
{% endmacro %}

{% macro ranked() %}
SELECT
    {{ cte.timeline }}.*,
    ROW_NUMBER() OVER (PARTITION BY {{ member('') }}, start_tick ORDER BY dbt_valid_from DESC) AS rank_in_tick
FROM {{ cte.timeline }}
WHERE is_delete = 0
{% endmacro %}

{% macro wanted() %}
SELECT
    src.*,
    {% if version or backdates %}
    ROW_NUMBER() OVER (PARTITION BY {{ member('') }} ORDER BY start_tick) AS version_rank,
    {% endif %}
    {% if gaps %}
    CASE WHEN next_start = start_tick THEN {{ tick_after('start_tick') }} ELSE next_start END AS end_tick
FROM {{ cte.ranked }} AS src
WHERE rank_in_tick <= 1
    {% else %}
    next_start AS end_tick
FROM {{ cte.timeline }} AS src
WHERE next_start IS NULL OR next_start > start_tick
    {% endif %}
{% endmacro %}
