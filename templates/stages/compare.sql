{# One row for each member that an undated source changes: what to do, and the values of its latest version afterwards. #}
{% macro change(condition, action) -%}
{% if dated %}
WHEN {{ condition }}
    THEN CASE WHEN dim.{{ valid_from.stored }} = {{ change_date }} THEN 'correct' ELSE '{{ action }}' END
{%- else %}
WHEN {{ condition }} THEN '{{ action if history else 'correct' }}'
{%- endif %}
{%- endmacro %}
{% macro last_value(c) -%}
{% if deleted_flag %}CASE WHEN {{ is_delete }} THEN dim.{{ c.stored }} ELSE src.{{ c }} END AS {{ c }}{% else %}src.{{ c }}{% endif %}
{%- endmacro %}
WITH {% if latest_filter %}latest AS (
    SELECT dim.* FROM {{ current_rows }} AS dim WHERE {{ latest_filter }}
    {% if gaps %}
    UNION ALL
    SELECT dim.* FROM {{ stage.returned }} AS dim
    {% endif %}
),
{% endif %}compared AS (
    SELECT
        {% for c in keys %}
        {% if absent or c.ignores_case %}
        COALESCE(dim.{{ c.stored }}, {{ matched(c, 'src') }}) AS {{ c }},
        {% else %}
        src.{{ c }},
        {% endif %}
        {% endfor %}
        {% for c in type0 %}
        CASE WHEN {{ is_first }} THEN src.{{ c }} ELSE dim.{{ c.stored }} END AS {{ c }},
        {% endfor %}
        {% for c in type1_5 %}
        CASE WHEN {{ starts_afresh }} THEN src.{{ c }} ELSE COALESCE(src.{{ c }}, dim.{{ c.stored }}) END AS {{ c }},
        {% endfor %}
        {% for c in replaced %}
        {{ last_value(c) }},
        {% endfor %}
        {% for c in type3 %}
        CASE WHEN {{ moves(c) }} THEN dim.{{ c.stored }} ELSE dim.{{ c.previous.stored }} END AS {{ c.previous }},
        {% if c.changed_at %}
        CASE WHEN {{ moves(c) }} THEN {{ change_date }} ELSE dim.{{ c.changed_at.stored }} END AS {{ c.changed_at }},
        {% endif %}
        {% endfor %}
        {% if source_reason %}
        src.reason,
        {% endif %}
        {% if durable_key %}
        dim.{{ durable_key.stored }} AS {{ durable_key }},
        {% endif %}
        {% if version %}
        COALESCE(dim.{{ version.stored }}, 0) + 1 AS {{ version }},
        {% endif %}
        {% if deleted_flag %}
        {{ deleted_flag_when(is_delete) }} AS {{ deleted_flag }},
        {% endif %}
        {% if deletes %}
        CASE WHEN {{ is_delete }} THEN 1 ELSE 0 END AS is_delete,
        {% endif %}
        dim.{{ surrogate_key.stored }} AS dim_key,
        {% if carries_date %}
        {{ change_date }} AS load_date,
        {% endif %}
        CASE
            {% if cannot_be_deleted %}
            WHEN {{ is_delete }} AND {{ cannot_be_deleted }} THEN 'keep'
            {% endif %}
            {% if inferred %}
            WHEN {{ is_placeholder('dim') }} THEN 'fill'
            {% endif %}
            WHEN dim.{{ surrogate_key.stored }} IS NULL THEN 'new'
            {% if dated %}
            WHEN {{ is_late }} THEN 'late'
            {% endif %}
            {% if deletes and not absent %}
            WHEN {{ is_delete }} AND {{ is_deleted('dim') }} THEN 'keep'
            {% endif %}
            {% if deleted_flag %}
            {{ change(is_delete ~ ' OR ' ~ is_deleted('dim'), 'version') }}
            {% elif deletes %}
            WHEN {{ is_delete }} THEN 'delete'
            {% endif %}
            {% if gaps %}
            {{ change(is_deleted('dim'), 'return') }}
            {% endif %}
            {% if history %}
            {{ change(version_differs('src', 'dim'), 'version') }}
            {% endif %}
            ELSE 'keep'
        END AS action,
        {% if overwrites %}
        CASE
            WHEN {{ overwrites_nothing }} THEN 0
            WHEN {{ overwrites }} THEN 1
            ELSE 0
        END AS overwrite,
        {% endif %}
    FROM {{ stage.source }} AS src
    {{ 'FULL' if absent else 'LEFT' }} JOIN {{ 'latest' if latest_filter else current_rows }} AS dim ON {{ joined_on }}
),
{% set is_change = "action <> 'keep' OR overwrite = 1" if overwrites else "action <> 'keep'" %}
{% if numbers_copies %}
copies AS (
    SELECT compared.*, ROW_NUMBER() OVER (PARTITION BY {{ member('') }} ORDER BY {{ spelling_order('') }}) AS copy_number
    FROM compared
    WHERE {{ is_change }}
)
SELECT *
{{ into }}FROM copies
WHERE copy_number = 1
{% else %}
SELECT DISTINCT *
{{ into }}FROM compared
WHERE {{ is_change }}
{% endif %}
{% if is_sorted %}
ORDER BY dim_key
{% endif %}
