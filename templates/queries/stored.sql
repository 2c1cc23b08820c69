{% macro result() %}
SELECT {{ columns }}{% for neighbour in neighbours %},
    {{ neighbour }}{% endfor +%}
{{ into }}FROM {{ rows }} AS dim
{% for condition in conditions %}
{{ 'WHERE' if loop.first else '    AND' }} {{ condition }}
{% endfor %}
{% endmacro %}
