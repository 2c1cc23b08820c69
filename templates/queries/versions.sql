{# Folds each member's timeline into the versions that it should have. #}
{# Here and in other queries, `<= 1` keeps Postgres from expecting a few rows, as it does of `= 1`, and joining them in a loop. #}
{% import 'queries/common.sql' as common %}
{% set rows = ' ROWS UNBOUNDED PRECEDING' %}
{% set each_member = 'PARTITION BY ' ~ member('') %}
{% set in_order = each_member ~ ' ORDER BY ' ~ state_order %}
{% set so_far = each_member ~ ' ORDER BY step' ~ rows %}
{% set at_last = each_member ~ ' ORDER BY step DESC' ~ rows %}
{% set each_version = each_member ~ (', start_tick' if history else '') %}

{% macro counted() %}
SELECT
    {{ cte.timeline }}.*,
    {% if deletes %}
    SUM(CASE WHEN is_delete = 0{{ '' if splice else ' OR phase = 0' }} THEN 1 ELSE 0 END)
        OVER ({{ in_order }} ROWS UNBOUNDED PRECEDING) AS values_run,
    {% endif %}
    {% for c in type1_5 %}
    SUM(CASE WHEN {{ c }} IS NULL THEN 0 ELSE 1 END) OVER ({{ in_order }} ROWS UNBOUNDED PRECEDING) AS {{ c.run }},
    {% endfor %}
    {% for c in with_markers if splice %}
    SUM({{ c.is_stated }}) OVER ({{ in_order }} ROWS UNBOUNDED PRECEDING) AS {{ c.run }},
    {% endfor %}
FROM {{ cte.timeline }}
{% endmacro %}

{% macro carried() %}
SELECT
    {% for c in keys %}
    {{ c }},
    {% endfor %}
    {% for c in type1_5 %}
    COALESCE(
        FIRST_VALUE({{ c }}) OVER ({{ each_member }}, {{ c.run }} ORDER BY {{ state_order }}{{ rows }}),
        FIRST_VALUE({{ c }}) OVER ({{ each_member }} ORDER BY CASE WHEN {{ c }} IS NULL THEN 1 ELSE 0 END, {{ state_order }}{{ rows }})
    ) AS {{ c }},
    {% endfor %}
    {% for c in type0 + replaced %}
    {% if splice and c.is_stated %}
    {% set stated = 'FIRST_VALUE(' ~ c ~ ') OVER (' ~ each_member ~ ', ' ~ c.run ~ ' ORDER BY ' ~ state_order ~ rows ~ ')' %}
    {% if c.default %}
    CASE WHEN {{ c.run }} = 0 THEN {{ c.default }} ELSE {{ stated }} END AS {{ c }},
    {% else %}
    {{ stated }} AS {{ c }},
    {% endif %}
    {% elif deletes %}
    FIRST_VALUE({{ c }}) OVER ({{ each_member }}, values_run ORDER BY {{ state_order }}{{ rows }}) AS {{ c }},
    {% else %}
    {{ c }},
    {% endif %}
    {% endfor %}
    {% for name in bookkeeping %}
    {{ name }},
    {% endfor %}
FROM {{ cte.counted }}
{% if deletes and not splice %}
-- A member that does not exist yet cannot be deleted.
WHERE values_run > 0
{% endif %}
{% endmacro %}

{% macro paired() %}
SELECT
    src.*,
    {% for c in versioned + type3 %}
    LAG({{ c }}) OVER ({{ in_order }}) AS {{ c.old }},
    {% endfor %}
    {% if deletes and history %}
    LAG(is_delete) OVER ({{ in_order }}) AS was_delete,
    {% endif %}
    {% if reopens %}
    LAG(delete_tick) OVER ({{ in_order }}) AS dimgen_ended_at,
    {% endif %}
    ROW_NUMBER() OVER ({{ in_order }}) AS step
FROM {{ input }} AS src
{% endmacro %}

{% macro compared() %}
SELECT
    {{ cte.paired }}.*,
    CASE
        WHEN step = 1 THEN {{ 'first_start' if backdates else 'tick' }}
        {% if gaps %}
        WHEN is_delete = 1 THEN NULL
        {% endif %}
        {% if splice %}
        WHEN must_start = 1 THEN tick
        {% endif %}
        {% if reopens %}
        -- A row that starts where the version ended takes that delete back.
        WHEN was_delete = 1 AND tick <> dimgen_ended_at THEN tick
        {% elif deletes %}
        WHEN is_delete <> was_delete THEN tick
        {% endif %}
        WHEN {{ version_differs('', 'old') }} THEN tick
    END AS starts_at
FROM {{ cte.paired }}
{% endmacro %}

{% macro marked() %}
SELECT
    {% for c in keys %}
    {% if splice and c.ignores_case %}
    FIRST_VALUE({{ c }}) OVER ({{ so_far }}) AS {{ c }},
    {% else %}
    {{ c }},
    {% endif %}
    {% endfor %}
    {% for c in versioned + type1_current %}
    {{ c }},
    {% endfor %}
    {% for c in type0 %}
    FIRST_VALUE({{ c }}) OVER ({{ so_far }}) AS {{ c }},
    {% endfor %}
    {% for c in type1_5 %}
    FIRST_VALUE({{ c }}) OVER ({{ so_far }}) AS {{ c.first }},
    {% endfor %}
    {% for c in type1 + type3 %}
    FIRST_VALUE({{ c }}) OVER ({{ at_last }}) AS {{ c }},
    {% endfor %}
    {% for c in type1_current %}
    FIRST_VALUE({{ c }}) OVER ({{ at_last }}) AS {{ c.last }},
    {% endfor %}
    {% for c in versioned if c.current %}
    FIRST_VALUE({{ c }}) OVER ({{ at_last }}) AS {{ c.current }},
    {% endfor %}
    {% for c in type3 %}
    {% set at_last_change = each_member ~ ' ORDER BY CASE WHEN step = 1 OR ' ~ differs(c, '', 'old') ~ ' THEN step ELSE 0 END DESC' ~ rows %}
    FIRST_VALUE(CASE WHEN step = 1 THEN {{ c.previous }} ELSE {{ c.old }} END)
        OVER ({{ at_last_change }}) AS {{ c.previous }},
    {% if c.changed_at %}
    FIRST_VALUE(CASE WHEN step = 1 THEN {{ c.changed_at }} ELSE tick END)
        OVER ({{ at_last_change }}) AS {{ c.changed_at }},
    {% endif %}
    {% endfor %}
    {% if last_seen %}
    {{ common.latest('effective_at', so_far) }} AS {{ last_seen }},
    {% endif %}
    {% if keeps_reason %}
    reason,
    starts_at,
    {% endif %}
    {% if deletes %}
    is_delete,
    {% endif %}
    {% if gaps %}
    {% set first_delete = 'CASE WHEN is_delete = 1 AND (step = 1 OR was_delete = 0) THEN ' ~ ('tick' if splice else 'delete_tick') ~ ' END' %}
    {{ common.latest(first_delete, so_far, false) }} AS deleted_at,
    {% endif %}
    {% if keeps_first_start %}
    first_start,
    {% endif %}
    {% if keeps_first_tick %}
    FIRST_VALUE(tick) OVER ({{ so_far }}) AS first_tick,
    {% endif %}
    {% if history %}
    {{ common.latest('starts_at', so_far, false) }} AS start_tick,
    {% endif %}
    step
FROM {{ input }}
{% endmacro %}

{% macro grouped() %}
SELECT
    {{ cte.marked }}.*,
    {% if keeps_reason %}
    FIRST_VALUE(reason) OVER ({{ each_version }} ORDER BY CASE WHEN starts_at IS NULL THEN 0 ELSE step END DESC{{ rows }}) AS version_reason,
    {% endif %}
    ROW_NUMBER() OVER ({{ each_version }} ORDER BY step DESC) AS rank_in_version
FROM {{ cte.marked }}
{% endmacro %}

{% macro wanted() %}
SELECT
    {{ cte.grouped }}.*,
    {% if is_ranked %}
    ROW_NUMBER() OVER ({{ each_member }} ORDER BY start_tick) AS version_rank,
    {% endif %}
    {% if history %}
    {% if gaps %}
    LEAD(start_tick) OVER ({{ each_member }} ORDER BY start_tick) AS next_start,
    CASE
        WHEN is_delete = 0 THEN LEAD(start_tick) OVER ({{ each_member }} ORDER BY start_tick)
        WHEN deleted_at = start_tick THEN {{ tick_after('start_tick') }}
        ELSE deleted_at
    END AS end_tick,
    {% else %}
    LEAD(start_tick) OVER ({{ each_member }} ORDER BY start_tick) AS end_tick,
    {% endif %}
    {% endif %}
FROM {{ cte.grouped }}
WHERE rank_in_version <= 1
{% endmacro %}
