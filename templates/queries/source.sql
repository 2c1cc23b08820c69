{% macro result() %}
SELECT
    {% for column in inputs %}
    {{ column.value }} AS {{ column.name }},
    {% endfor %}
    {% if faults %}
    CASE
        {% for fault in faults %}
        WHEN {{ fault.condition }} THEN {{ fault.problem }}
        {% endfor %}
    END AS problem
    {% endif %}
{% if computed %}
{{ into }}FROM (
    SELECT
        {% if read %}
        {{ read | join(', ') }},
        {% endif %}
        {% for column in computed %}
        {{ column.value }} AS {{ column.name }},
        {% endfor %}
    FROM {{ relation }} AS src
    {% if filter %}
    WHERE {{ filter }}
    {% endif %}
    {% if fence %}
    {{ fence }}
    {% endif %}
) AS src
{% else %}
{{ into }}FROM {{ relation }} AS src
{% if filter %}
WHERE {{ filter }}
{% endif %}
{% endif %}
{% if kept %}
WHERE {{ kept }}
{% endif %}
{% endmacro %}
