{# A feed's last row for each member and tick, and whether it is late. #}
{% import 'queries/common.sql' as common %}

{% macro ranked() %}
SELECT
    {% for item in rows.keys + rows.values %}
    {{ item }},
    {% endfor %}
    {% if effective_at %}
    effective_at,
    tick,
    {% else %}
    {{ change_date }} AS tick,
    {% endif %}
    {% if deletes and not absent %}
    is_delete,
    {% endif %}
    {% if redates %}
    MAX(tick) OVER (PARTITION BY {{ member('') }}) AS last_tick,
    {% endif %}
    ROW_NUMBER() OVER (PARTITION BY {{ member('') }}{{ ', tick' if effective_at else '' }} ORDER BY {{ rows.latest_first }}) AS rank_in_tick
FROM {{ input or resolved }}
{% endmacro %}

{% macro with_deletes() %}
SELECT
    {% for name in keys + rows.values %}
    src.{{ name }},
    {% endfor %}
    {% if redates %}
    -- The source is complete, so a member's last row is true today even if its date is late.
    CASE WHEN {{ redates }} THEN {{ change_moment }} ELSE src.effective_at END AS effective_at,
    CASE WHEN {{ redates }} THEN {{ change_date }} ELSE src.tick END AS tick,
    {% else %}
    {% if effective_at %}
    src.effective_at,
    {% endif %}
    src.tick,
    {% endif %}
    0 AS is_delete
FROM {{ cte.ranked }} AS src
{% if redates %}
LEFT JOIN {{ stage.stored }} AS dim ON {{ same_key('dim', 'src') }}
{% endif %}
WHERE src.rank_in_tick <= 1
UNION ALL
SELECT
    {% for c in keys %}
    {{ matched(c, 'dim') }},
    {% endfor %}
    {% for name in rows.values %}
    NULL AS {{ name }},
    {% endfor %}
    {% if effective_at %}
    {{ change_moment }},
    {% endif %}
    {{ change_date }},
    1
FROM {{ stage.stored }} AS dim
WHERE NOT EXISTS (SELECT 1 FROM {{ batch }} AS src WHERE {{ same_key('dim', 'src') }})
    {% for condition in is_live %}
    AND {{ condition }}
    {% endfor %}
{% endmacro %}

{% macro result() %}
SELECT
    src.*,
    {% if backdates %}
    COALESCE(dim.{{ valid_from.stored }}, {{ first_valid_from or 'src.tick' }}) AS first_start,
    {% endif %}
    {{ common.action(actions) }} AS action
{{ into }}FROM {{ input }} AS src
{% if can_be_late %}
LEFT JOIN {{ stage.stored }} AS dim ON {{ same_key('dim', 'src') }}
{% endif %}
{% if not absent %}
WHERE src.rank_in_tick <= 1
{% endif %}
{% endmacro %}
