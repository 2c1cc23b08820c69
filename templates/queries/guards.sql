{# A row for each fault, of dimensions and facts alike. The wrapper raises the one with the lowest guard_order. #}
{% import 'queries/common.sql' as common %}

{% macro result() %}
SELECT 1 AS guard_order, 'null_key' AS error_code, {{ null_key_cause }} AS cause, {{ key_list('') }}
FROM {{ checked }}
WHERE {{ key_is_null('') }}
{% if distinct %}
UNION ALL
SELECT 2, 'duplicate_key', 'rows disagree', {{ key_list('') }}
FROM (
    SELECT DISTINCT
        {% for value in distinct %}
        {{ value }},
        {% endfor %}
    FROM {{ stage.source }} AS src
    {% if suspects %}
    WHERE EXISTS (SELECT 1 FROM {{ suspects }} AS chg WHERE {{ same_key('chg', 'src') }})
    {% else %}
    WHERE EXISTS (
        SELECT 1
        FROM (SELECT {{ member_as_key }} FROM {{ stage.source }} GROUP BY {{ member('') }} HAVING COUNT(*) > 1) AS chg
        WHERE {{ same_key('chg', 'src') }}
    )
    {% endif %}
) AS different_rows
GROUP BY {{ one_row_for }}
HAVING COUNT(*) > 1
{% endif %}
{% if faults %}
UNION ALL
SELECT 3, 'bad_value', cause, {{ key_list('') }}
FROM (
    SELECT {{ key_list('src') }}, CASE
        {% for fault in faults %}
        WHEN {{ fault.condition }} THEN {{ fault.cause }}
        {% endfor %}
    END AS cause
    FROM {{ checked }} AS src
) AS checked_rows
WHERE cause IS NOT NULL
{% endif %}
{% if delete_limit %}
UNION ALL
SELECT 4, 'too_many_deletes', {{ delete_limit.cause }}, {{ key_list('') }}
FROM {{ delete_limit.judged }}
WHERE {{ delete_limit.is_deleting }}
    {% if delete_limit.percent %}
    AND 100.0 * (SELECT COUNT(*) FROM {{ delete_limit.judged }} WHERE {{ delete_limit.is_deleting }})
        > {{ delete_limit.percent }} * (SELECT COUNT(*) FROM {{ delete_limit.members }} AS dim{{ ' WHERE ' if delete_limit.is_live else '' }}{{ delete_limit.is_live | join(' AND ') }})
    {% else %}
    AND NOT EXISTS (SELECT 1 FROM {{ stage.source }})
    {% endif %}
{% endif %}
{% if late %}
UNION ALL
SELECT 5, 'late_change', 'an earlier date contradicts the history', {{ key_list('chg') }}
{{ common.contradicted(late) }}
{% endif %}
{% for lookup in required %}
UNION ALL
SELECT 6, 'missing_member', {{ lookup.cause }}, {{ key_list('src') }}
FROM {{ stage.source }} AS src
{{ lookup.join }}
WHERE {{ lookup.found }} IS NULL
{% endfor %}
{% endmacro %}
