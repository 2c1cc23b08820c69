{# What several queries share. #}

{% macro action(actions) %}
{% if actions.arms %}
CASE
    {% for arm in actions.arms %}
    {% if arm.exception %}
    WHEN {{ arm.condition }}
        THEN CASE WHEN {{ arm.exception[0] }} THEN {{ arm.exception[1] }} ELSE {{ arm.action }} END
    {% else %}
    WHEN {{ arm.condition }} THEN {{ arm.action }}
    {% endif %}
    {% endfor %}
    ELSE {{ actions.otherwise }}
END
{%- else %}
{{ actions.otherwise }}
{%- endif %}
{% endmacro %}

{# The late rows that history contradicts. Any other late row is a replay. #}
{% macro contradicted(late) %}
FROM {{ late.judged }} AS chg
LEFT JOIN {{ late.versions }} AS dim ON {{ same_key('dim', 'chg') }}
    AND {{ covers('dim', late.row_date) }}
    {% if deleted_flag %}
    AND {{ is_not_deleted('dim') }}
    {% endif %}
WHERE chg.action = 'late'
    {% if deletes %}
    AND CASE
        WHEN dim.{{ surrogate_key.stored }} IS NULL THEN 1 - chg.is_delete
        WHEN chg.is_delete = 1 THEN CASE WHEN {{ late.excuses_delete }} THEN 0 ELSE 1 END
        WHEN {{ late.contradicts }} THEN 1
    END = 1
    {%- else %}
    AND (dim.{{ surrogate_key.stored }} IS NULL
        OR {{ late.contradicts }})
    {%- endif %}
{% endmacro %}
