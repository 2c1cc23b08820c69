{% macro result() %}
SELECT DISTINCT
    {% for column in values %}
    {{ column.value }} AS {{ column.name }},
    {% endfor %}
    1 AS dimgen_is_held
{{ into }}FROM {{ resolved }} AS src
{% endmacro %}
