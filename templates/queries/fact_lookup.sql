{% macro result() %}
SELECT
    {% for item in items %}
    {{ item }},
    {% endfor %}
{{ into }}FROM {{ cte.staged }} AS src
{% for join in joins %}
{{ join }}
{% endfor %}
{% endmacro %}
