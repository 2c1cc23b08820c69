{% macro result() %}
SELECT
    {% for c in keys + [durable_key] %}
    key_store.{{ c.stored }} AS {{ c }},
    {% endfor %}
{{ into }}FROM {{ key_store }} AS key_store
WHERE EXISTS (SELECT 1 FROM {{ batch }} AS src WHERE {{ same_key('key_store', 'src') }})
    AND EXISTS (SELECT 1 FROM {{ table }} AS dim WHERE {{ same_key('dim', 'key_store') }} AND dim.{{ durable_key.stored }} = {{ unknown }})
{% endmacro %}
