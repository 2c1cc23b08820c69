{% macro result() %}
SELECT
    {% for item in items %}
    {{ item }},
    {% endfor %}
FROM {{ from }} AS chg
{% if join %}
{{ join }}
{% endif %}
{% if skips_corrected %}
WHERE chg.next_start IS NULL OR chg.next_start > chg.start_tick -- A second change in one tick corrects the first.
{% endif %}
{% endmacro %}
