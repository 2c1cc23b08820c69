{% macro mentions() %}
{% for reader, relation in readers %}
{% if not loop.first %}
UNION ALL
{% endif %}
SELECT
    {% for value in reader.keys %}
    {{ value }} AS {{ keys[loop.index0] }},
    {% endfor %}
    {{ loop.index }} AS step
FROM {{ relation }} AS src
{% if reader.condition %}
WHERE {{ reader.condition }}
{% endif %}
{% endfor %}
{% endmacro %}

{% macro copies() %}
SELECT src.*, ROW_NUMBER() OVER (PARTITION BY {{ member('src') }} ORDER BY src.step, {{ spelling_order('src') }}) AS copy_number
FROM {{ cte.mentions }} AS src
WHERE NOT EXISTS (SELECT 1 FROM {{ key_store }} AS key_store WHERE {{ same_key('key_store', 'src') }})
{% endmacro %}

{% macro result() %}
SELECT
    CAST((SELECT COALESCE(MAX(key_store.{{ durable_key.stored }}), 0) FROM {{ key_store }} AS key_store WHERE key_store.{{ durable_key.stored }} > 0)
        + ROW_NUMBER() OVER (ORDER BY chg.step, {{ key_order }}) AS bigint) AS {{ durable_key.stored }},
    {% for c in keys %}
    chg.{{ c }}{{ '' if c.name == c.stored else ' AS ' ~ c.stored }},
    {% endfor %}
FROM {{ cte.copies }} AS chg
WHERE chg.copy_number <= 1
{% endmacro %}
