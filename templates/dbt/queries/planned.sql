{% macro result() %}
SELECT
    {{ cte.wanted }}.*,
    {% if deleted_flag %}
    {{ deleted_flag_when('is_delete = 1') }} AS {{ deleted_flag }},
    {% endif %}
FROM {{ cte.wanted }}
{% endmacro %}
