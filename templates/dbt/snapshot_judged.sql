SELECT
    {% for c in keys + versioned %}
    src.{{ c }},
    {% endfor %}
    {% if deletes %}
    {{ '0 AS is_delete' if absent else 'src.is_delete' }},
    {% endif %}
    CASE
        WHEN {{ late_before }} > {{ change_date }} THEN 'late'
        ELSE 'apply'
    END AS action
FROM {{ source }} AS src
LEFT JOIN {{ snapshot }} AS dim ON {{ is_same_member }} AND dim.dbt_valid_to IS NULL
{% if absent %}
UNION ALL
SELECT
    {% for it in kept_keys + kept_versioned %}
    dim.{{ it.kept }},
    {% endfor %}
    1,
    CASE
        WHEN {{ late_before }} > {{ change_date }} THEN 'late'
        ELSE 'apply'
    END
FROM {{ snapshot }} AS dim
WHERE dim.dbt_valid_to IS NULL
    AND dim.dimgen_is_delete = 0
    AND NOT EXISTS (SELECT 1 FROM {{ source }} AS src WHERE {{ is_same_member }})
{% endif %}
