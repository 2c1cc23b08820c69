{# A write as the whole rows that it leaves. dbt puts each in the place of the stored row with its key. #}

{% macro result() %}
{% if updated %}
SELECT
    {% for item in updated %}
    {{ item }},
    {% endfor %}
FROM {{ table }} AS {{ alias }}
JOIN {{ changes }} AS chg ON {{ on }}{{ ' AND ' ~ updating if updating else '' }}
WHERE {{ matched | indent(4) }}
{% endif %}
{% if updated and inserted %}
UNION ALL
{% endif %}
{% if inserted %}
SELECT
    {% for item in inserted %}
    {{ item }},
    {% endfor %}
FROM {{ changes }} AS chg
{% for clause in clauses %}
{{ clause }}
{% endfor %}
{% endif %}
{% endmacro %}
