{# With source.sequence, each key's rows are set against the position that earlier loads reached. #}

{% macro fresh_rows() %}
{% set so_far = 'PARTITION BY ' ~ member('src') ~ ' ORDER BY ' ~ in_order ~ ' ROWS UNBOUNDED PRECEDING' %}
SELECT
    {% for name in columns %}
    src.{{ name }},
    {% endfor %}
    MAX({{ dates[0] }})
        OVER ({{ so_far }}) AS effective_at,
    MAX({{ dates[1] }})
        OVER ({{ so_far }}) AS tick
{{ into }}FROM {{ rows }} AS src
LEFT JOIN {{ position_table }} AS seen ON {{ same_key('seen', 'src') }}
WHERE {{ stored_date }} IS NULL OR {{ is_after }}
{% endmacro %}

{% macro ranked() %}
SELECT
    {% for name in keys + position %}
    {{ name }},
    {% endfor %}
    effective_at,
    ROW_NUMBER() OVER (PARTITION BY {{ member('') }} ORDER BY {{ latest_first }}) AS copy_number
FROM {{ rows }}
{% endmacro %}

{% macro result() %}
SELECT chg.*, CASE WHEN {{ stored_date }} IS NULL THEN 'new' ELSE 'replace' END AS action
{{ into }}FROM {{ cte.ranked }} AS chg
LEFT JOIN {{ position_table }} AS seen ON {{ same_key('seen', 'chg') }}
WHERE chg.copy_number <= 1
{% endmacro %}
