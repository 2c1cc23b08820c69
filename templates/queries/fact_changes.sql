{# The facts that are new or differ, with their keys. #}

{% macro keyed() %}
SELECT
    {% for item in loaded.items %}
    {{ item }},
    {% endfor %}
    {% if rekeyed %}
    0 AS is_stored
    {% endif %}
FROM {{ stage.source }} AS src
{% for join in loaded.joins %}
{{ join }}
{% endfor %}
{% if rekeyed %}
UNION ALL
-- The stored facts whose keys are wrong now.
SELECT
    {% for item in rekeyed.items %}
    {{ item }},
    {% endfor %}
    1
FROM {{ table }} AS fact
{% for join in rekeyed.joins %}
{{ join }}
{% endfor %}
WHERE {{ needs_rekey }}
{% endif %}
{% endmacro %}

{% macro copies() %}
SELECT {{ cte.keyed }}.*, ROW_NUMBER() OVER (PARTITION BY {{ member('') }} ORDER BY {{ 'is_stored' if rekeyed else member('') }}) AS copy_number
FROM {{ cte.keyed }}
{% endmacro %}

{% macro result() %}
SELECT chg.*, CASE WHEN {{ is_new }} THEN 'insert' ELSE 'update' END AS action
{{ into }}FROM {{ cte.copies }} AS chg
LEFT JOIN {{ table }} AS fact ON {{ same_key('fact', 'chg') }}
WHERE chg.copy_number <= 1
    AND {{ is_change }}
{% endmacro %}
