{# The facts that a load writes, with their keys. #}

{% macro keyed() %}
SELECT
    {% for item in loaded.items %}
    {{ item }},
    {% endfor %}
    {% if rekeyed %}
    0 AS is_stored
    {% endif %}
{{ into }}FROM {{ stage.source }} AS src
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
SELECT {{ cte.keyed }}.*, ROW_NUMBER() OVER (PARTITION BY {{ member('') }} ORDER BY {{ standing_first }}) AS copy_number
FROM {{ cte.keyed }}
{% endmacro %}

{% macro result() %}
{% if not standing_first %}
{{ keyed() }}
{%- else %}
SELECT chg.*{{ ', ' ~ action ~ ' AS action' if action else '' }}
{{ into }}FROM {{ cte.copies }} AS chg
{% if is_change %}
LEFT JOIN {{ table }} AS fact ON {{ same_key('fact', 'chg') }}
{% endif %}
WHERE chg.copy_number <= 1
{% if is_change %}
    AND {{ is_change }}
{% endif %}
{% endif %}
{% endmacro %}
