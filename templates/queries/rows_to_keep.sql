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

{% macro arrivals() %}
SELECT
    {% for item in rows.keys + rows.values %}
    {{ item }},
    {% endfor %}
    {% for c in type3_memory %}
    {{ c.null }} AS {{ c }},
    {% endfor %}
    {% if order_by %}
    row_order,
    {% endif %}
    tick,
    effective_at,
    {{ 'is_delete' if deletes else '0 AS is_delete' }},
    0 AS is_copy
FROM {{ stage.source }}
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
    1
FROM {{ cte.unseen }} AS dim
{% if copy.condition %}
WHERE {{ copy.condition }}
{% endif %}
{% endfor %}
{% endmacro %}

{% macro ranked() %}
SELECT
    {{ cte.arrivals }}.*,
    ROW_NUMBER() OVER (PARTITION BY {{ member('') }}, tick, is_delete, is_copy ORDER BY {{ rows.latest_first }}) AS rank_in_tick
FROM {{ cte.arrivals }}
{% endmacro %}

{% macro result() %}
SELECT chg.*, CASE WHEN {{ is_slot_free }} THEN 'new' ELSE 'replace' END AS action
{{ into }}FROM {{ cte.ranked }} AS chg
LEFT JOIN {{ side_table }} AS seen ON {{ same_slot }}
WHERE chg.rank_in_tick <= 1
    AND ({{ is_slot_free }}
        OR ({{ is_not_earlier }}
            AND {{ differs }}))
{% endmacro %}
