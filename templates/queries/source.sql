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
{% if delete_marker %}
{{ into }}FROM (
    SELECT
        {{ delete_marker.read | join(', ') }},
        CASE
            WHEN {{ delete_marker.is_true }} THEN 1
            WHEN {{ delete_marker.is_false }} THEN 0
        END AS dimgen_delete
    FROM {{ relation }} AS src
    {% if delete_marker.fence %}
    {{ delete_marker.fence }}
    {% endif %}
) AS src
{% else %}
{{ into }}FROM {{ relation }} AS src
{% endif %}
{% endmacro %}
