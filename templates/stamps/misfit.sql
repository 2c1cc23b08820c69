{# Why a table that has the spec's columns does not fit it, as one value, or NULL. src/plan/fit.rs says what to ask. #}
{% macro misfit(table) %}
{% set fit = table.fit %}
SELECT MAX(cause) AS cause
FROM (
    {% if fit.misfits %}
    SELECT CASE
        {% for misfit in fit.misfits %}
        WHEN {{ misfit.condition }}
            THEN {{ misfit.cause }}
        {% endfor %}
    END AS cause
    FROM (
        SELECT DISTINCT
            {% for found in fit.found %}
            {{ found.value }} AS {{ found.name }},
            {% endfor %}
        FROM {{ table.name }} AS dim
        {% if fit.is_real %}
        WHERE {{ fit.is_real }}
        {% endif %}
    ) AS conventions
    {% endif %}
    {% for collation in fit.collations %}
    {% if fit.misfits or not loop.first %}
    UNION ALL
    {% endif %}
    SELECT {{ collation.cause }} AS cause
    FROM (
        SELECT {{ collation.column }} AS letter FROM {{ table.name }} AS dim WHERE 1 = 0
        UNION ALL SELECT {{ collation.letter }}
    ) AS collated
    WHERE letter IN ({{ collation.other_forms }})
    {% endfor %}
) AS misfits
WHERE cause IS NOT NULL
{%- endmacro %}
