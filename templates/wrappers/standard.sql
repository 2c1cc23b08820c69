{# Statements that several engines spell alike. #}
{% from 'tables/standard.sql' import first_row, comments, create_view %}

{% macro update(step) %}
UPDATE {{ step.table }} AS {{ step.alias }}
{{ assignments(step) }}
FROM {{ step.stage }} AS chg
{{ updated_rows(step) }};
{%- endmacro %}

{% macro updated_rows(step) %}
{{ where([step.on] + step.conditions) }}
{%- endmacro %}

{# A condition of several lines starts a line. #}
{% macro where(conditions) %}
{% for condition in conditions %}
{% if loop.first %}WHERE {% elif '\n' in condition +%}
    AND {% else %} AND {% endif %}{{ condition }}
{%- endfor %}
{%- endmacro %}

{% macro assignments(step) %}
{% for assignment in step.assignments %}
{% if loop.first %}SET {% elif assignment.name in step.on_same_line | default([]) %}, {% else %},
{{ '    ' }}{% endif %}{{ assignment.name }} = {{ assignment.value }}
{%- endfor %}
{% endmacro %}

{% macro insert(step) %}
INSERT INTO {{ step.table }} (
    {% for assignment in step.assignments %}
    {{ assignment.name }},
    {% endfor %}
)
SELECT
    {% for assignment in step.assignments %}
    {{ assignment.value }},
    {% endfor %}
FROM {{ step.stage }} AS chg
{%- for clause in step.clauses %} {{ clause }}{% endfor %};
{%- endmacro %}

{% macro first_problem(step) %}
SELECT {{ step.message }} AS problem FROM (
    {{ step.query }}
) AS problems ORDER BY guard_order LIMIT 1
{%- endmacro %}

{% macro delete(step, from) %}
{% for filter in step.filters %}
{{ from }} {{ step.table }} AS {{ step.alias }}
WHERE {{ filter }};{{ '' if loop.last else '\n' }}
{%- else %}
DELETE FROM {{ step.table }};
{%- endfor %}
{% endmacro %}
