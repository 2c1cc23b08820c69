{% macro result() %}
SELECT
    {% for item in items %}
    {{ item }},
    {% endfor %}
{% if fence %}
{{ into }}FROM (SELECT * FROM {{ cte.staged }} {{ fence }}) AS src  -- Reads each date once, and not for every version.
{% else %}
{{ into }}FROM {{ cte.staged }} AS src
{% endif %}
{% for join in joins %}
{{ join }}
{% endfor %}
{% endmacro %}
