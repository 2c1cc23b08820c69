{# What the side table of a spliced dimension must gain. #}

{% macro unseen() %}
-- Versions that were loaded without splice: the side table has not met their member.
SELECT dim.*
FROM {{ stage.stored }} AS dim
WHERE NOT EXISTS (SELECT 1 FROM {{ side_table }} AS seen WHERE {{ same_key('seen', 'dim') }})
    {% if inferred %}
    AND {{ is_not_placeholder('dim') }}
    {% endif %}
{% endmacro %}

{% macro marked() %}
SELECT
    src.*,
    MAX(dimgen_instant) OVER (
        PARTITION BY {{ member('') }} ORDER BY effective_at, dimgen_instant DESC ROWS UNBOUNDED PRECEDING
    ) AS dimgen_latest_instant
FROM {{ batch }} AS src
{% endmacro %}

{% macro arrivals() %}
SELECT
    {% for item in rows.keys + rows.values %}
    {{ item }},
    {% endfor %}
    {% for c in with_markers %}
    {{ c.is_stated }},
    {% endfor %}
    {% for c in type3_memory %}
    {{ c.null }} AS {{ c }},
    {% endfor %}
    {% for name in orders %}
    {{ name }},
    {% endfor %}
    tick,
    effective_at,
    {{ 'is_delete' if deletes else '0 AS is_delete' }},
    0 AS is_copy{{ ', 0 AS dimgen_is_kept' if kept else '' }}
FROM {{ arriving }}
{% if has_instants %}
WHERE dimgen_instant = dimgen_latest_instant
{% endif %}
{% for copy in copies %}
UNION ALL
-- {{ copy.comment }}
SELECT
    {% for c in keys %}
    {{ matched(c, 'dim') }},
    {% endfor %}
    {% for value in copy.row %}
    {{ value }},
    {% endfor %}
    1{{ ', 0' if kept else '' }}
FROM {{ cte.unseen }} AS dim
{% if copy.condition %}
WHERE {{ copy.condition }}
{% endif %}
{% endfor %}
{% if kept %}
UNION ALL
-- The rows kept for the batch's ticks.
SELECT
    {% for value in kept[0] %}
    {{ value }},
    {% endfor %}
    1
FROM {{ side_table }} AS seen
WHERE EXISTS (SELECT 1 FROM {{ batch }} AS src WHERE {{ kept[1] }})
{% endif %}
{% endmacro %}

{% macro ranked() %}
SELECT
    {{ input }}.*,
    ROW_NUMBER() OVER (PARTITION BY {{ member('') }}, tick, is_delete, is_copy ORDER BY {{ latest_first }}) AS rank_in_tick
FROM {{ input }}
{% endmacro %}

{% macro result() %}
SELECT chg.*, CASE WHEN {{ is_slot_free }} THEN 'new' ELSE 'replace' END AS action
{{ into }}FROM {{ cte.ranked }} AS chg
LEFT JOIN {{ side_table }} AS seen ON {{ same_slot }}
WHERE chg.rank_in_tick <= 1
    AND ({{ is_slot_free }}
        {% if is_not_earlier %}
        OR ({{ is_not_earlier }}
            AND {{ differs }}))
        {% else %}
        OR {{ differs }})
        {% endif %}
{% endmacro %}
