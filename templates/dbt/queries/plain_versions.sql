{# With only Type 2 columns there is nothing to fold: each state is a version. #}

{% macro timeline() %}
SELECT * FROM {{ stage.states }}
{% endmacro %}

{% macro ranked() %}
SELECT
    src.*,
    ROW_NUMBER() OVER (PARTITION BY {{ member('') }}, start_tick ORDER BY dbt_valid_from DESC) AS rank_in_tick
FROM {{ stage.states }} AS src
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
FROM {{ stage.states }} AS src
WHERE next_start IS NULL OR next_start > start_tick
    {% endif %}
{% endmacro %}
