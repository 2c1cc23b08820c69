{% macro result() %}
SELECT
    {% for item in items %}
    {{ item }},
    {% endfor %}
FROM {{ from }} AS chg
{% if join %}
{{ join }}
{% endif %}
{% endmacro %}
