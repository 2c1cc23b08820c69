{# A table's rows as the new spec has them, and in dimgen_problem whatever stops the migration. #}
{% macro problem(guards) -%}
CASE
    {% for fault in guards.faults %}
    WHEN {{ fault.condition }}
        THEN {{ fault.message }}
    {% endfor %}
END{{ guards.offender }}
{%- endmacro %}
{% set rows = namespace(last=table) %}
WITH {% if fill %}dimgen_source AS (
    {{ fill.source }}
),
dimgen_offered AS (
    SELECT
        {% for column in fill.row_key %}
        {{ column }} AS dimgen_key_{{ loop.index }},
        {% endfor %}
        {% for column in fill.columns %}
        {% if column.is_stated %}
        FIRST_VALUE({{ column.value }}) OVER (
            PARTITION BY {{ fill.row_key | join(', ') }}
            ORDER BY src.{{ column.is_stated }} DESC, {{ fill.order }} ROWS UNBOUNDED PRECEDING
        ) AS dimgen_new_{{ loop.index }},
        {% else %}
        {{ column.value }} AS dimgen_new_{{ loop.index }},
        {% endif %}
        {% endfor %}
        CASE WHEN COUNT(*) OVER (PARTITION BY {{ fill.same_moment }})
            > COUNT(*) OVER (PARTITION BY {{ fill.same_moment }}, {{ fill.exact_values }}) THEN 1 ELSE 0 END AS dimgen_disputed,
        MAX(COALESCE(src.problem, '')) OVER (PARTITION BY {{ fill.row_key | join(', ') }}) AS dimgen_source_problem,
        ROW_NUMBER() OVER (PARTITION BY {{ fill.row_key | join(', ') }} ORDER BY {{ fill.order }}) AS dimgen_rank
    FROM {{ fill.stored_rows }} AS {{ alias }}
    JOIN dimgen_source AS src
        ON {{ fill.on }}
    {% for join in fill.joins %}
    {{ join }}
    {% endfor %}
),
dimgen_filled AS (
    SELECT
        {{ alias }}.*,
        {% for column in fill.columns %}
        offered.dimgen_new_{{ loop.index }},
        {% endfor %}
        offered.dimgen_source_problem,
        offered.dimgen_disputed
    FROM {{ table }} AS {{ alias }}
    LEFT JOIN dimgen_offered AS offered ON offered.dimgen_rank <= 1
        {% for condition in fill.same_row %}
        AND {{ condition }}
        {% endfor %}
),
{% set rows.last = 'dimgen_filled' %}
{% endif %}
{% for pass in passes %}
{{ pass.name }} AS (
    SELECT
        {{ alias }}.*,
        {% for column in pass.columns %}
        {{ column.value }} AS {{ column.name }},
        {% endfor %}
    FROM {{ rows.last }} AS {{ alias }}
),
{% set rows.last = pass.name %}
{% endfor %}
dimgen_converted AS (
    SELECT
        {% for column in converted %}
        {{ column }},
        {% endfor %}
        {% if old_guards.faults %}
        {{ problem(old_guards) }} AS dimgen_problem
        {% endif %}
    FROM {{ rows.last }} AS {{ alias }}
    {% if kept %}
    WHERE {{ kept }}
    {% endif %}
)
SELECT
    {% for column in selected %}
    {{ column }},
    {% endfor %}
    {% if old_guards.faults and new_guards.faults %}
    COALESCE({{ alias }}.dimgen_problem, {{ problem(new_guards) }}) AS dimgen_problem
    {% elif new_guards.faults %}
    {{ problem(new_guards) }} AS dimgen_problem
    {% elif old_guards.faults %}
    {{ alias }}.dimgen_problem
    {% endif %}
{{ into }}FROM dimgen_converted AS {{ alias }}
{%- for join in joins +%}
{{ join }}
{%- endfor %}
