{# The rows of several relations, where a later one's row replaces an earlier one's with the same key. #}
{% for layer in layers %}
{% if not loop.first %}
UNION ALL
{% endif %}
{% if layer.is_table %}
SELECT
    {% for name in columns %}
    dim.{{ name }},
    {% endfor %}
FROM {{ layer.name }} AS dim
{% else %}
SELECT * FROM {{ layer.name }} AS dim
{% endif %}
{% for later in layers[loop.index:] if later.updates %}
{{ 'WHERE' if loop.first else '    AND' }} NOT EXISTS (SELECT 1 FROM {{ later.name }} AS later WHERE {{ is_same_row }})
{% endfor %}
{% endfor %}
