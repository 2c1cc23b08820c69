{% macro result() %}
SELECT
{% for column in inputs %}
    {{ column.value }} AS {{ column.name }},
{% endfor %}
{{ into }}FROM {{ relation }} AS src
{% endmacro %}
