{# Without splice, a member's states follow on from its latest stored version. #}

{% macro timeline() %}
-- A member's states: the stored one (phase 0), then those of the batch.
SELECT
    {% for item in stored %}
    {{ item }},
    {% endfor %}
    0 AS phase
FROM {{ stage.stored }} AS dim
WHERE EXISTS (SELECT 1 FROM {{ stage.events }} AS src WHERE {{ same_key('dim', 'src') }} AND src.action = 'apply')
    {% if inferred %}
    AND {{ is_not_placeholder('dim') }}
    {% endif %}
UNION ALL
SELECT
    {% for item in rows %}
    {{ item }},
    {% endfor %}
    1
FROM {{ stage.events }} AS src
WHERE src.action = 'apply'
{% endmacro %}
