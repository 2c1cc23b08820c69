{# The new members that replace another, each with where its durable key comes from. #}
{% set followed = chain[:-1] | map('first') | list %}

{% macro ranked() %}
SELECT src.*, ROW_NUMBER() OVER (PARTITION BY {{ member('') }} ORDER BY {{ in_order }}) AS copy_number
FROM {{ batch }} AS src
{% if not absent %}
WHERE is_delete = 0
{% endif %}
{% endmacro %}

{% macro stored_rows() %}
SELECT
    {% for part in stored_member %}
    {{ part.value }}{{ '' if part.value == 'dim.' ~ part.name else ' AS ' ~ part.name }},
    {% endfor %}
    MAX(dim.{{ durable_key.stored }}) AS {{ durable_key.stored }}
FROM {{ table }} AS dim
WHERE EXISTS (SELECT 1 FROM {{ batch }} AS src WHERE {{ is_former_member }})
GROUP BY {{ member('dim') }}
{% endmacro %}

{% macro key_links() %}
SELECT
    {% for c in keys %}
    src.{{ c }}{{ ' AS ' ~ c.stored if c.stored != c.name else '' }},
    {% endfor %}
    {% for part in former %}
    {{ part.value }} AS {{ part.name }},
    {% endfor %}
    dim.{{ durable_key.stored }},
    1 AS dimgen_links
FROM {{ cte.ranked }} AS src
LEFT JOIN {{ cte.stored_rows }} AS dim ON {{ is_former_member }}
{% if is_earlier_row %}
LEFT JOIN {{ cte.ranked }} AS chg ON chg.copy_number <= 1
    AND {{ is_earlier_row }}
{% endif %}
WHERE src.copy_number <= 1
    AND {{ is_replacing }}
    AND {{ '(chg.copy_number = 1 OR ' if is_earlier_row else '' }}dim.{{ durable_key.stored }} IS NOT NULL{{ ')' if is_earlier_row else '' }}
    AND NOT EXISTS (SELECT 1 FROM {{ table }} AS dim_first WHERE {{ same_key('dim_first', 'src') }})
{% endmacro %}

{% macro result() %}
SELECT
    {% for c in keys %}
    link_1.{{ c.stored }}{{ '' if c.stored == c.name else ' AS ' ~ c }},
    {% endfor %}
    {% for part in former %}
    {% if followed %}
    CASE
        {% for alias in followed | reverse %}
        WHEN {{ alias }}.dimgen_links = 1 THEN {{ alias }}.{{ part.name }}
        {% endfor %}
        ELSE link_1.{{ part.name }}
    END AS {{ part.name }},
    {% else %}
    link_1.{{ part.name }},
    {% endif %}
    {% endfor %}
    {% if followed %}
    COALESCE(link_1.{{ durable_key.stored }}{% for alias in followed %}, {{ alias }}.{{ durable_key.stored }}{% endfor %}) AS {{ durable_key }},
    1{% for alias, on in chain %} + COALESCE({{ alias }}.dimgen_links, 0){% endfor %} AS dimgen_links
    {% else %}
    link_1.{{ durable_key.stored }} AS {{ durable_key }},
    1 AS dimgen_links
    {% endif %}
{{ into }}FROM {{ cte.key_links }} AS link_1
{% for alias, on in chain %}
LEFT JOIN {{ cte.key_links }} AS {{ alias }} ON {{ on }}
{% endfor %}
{% endmacro %}
