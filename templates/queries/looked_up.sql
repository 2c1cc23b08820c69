{# A dimension's rows, with the keys that its lookups find. #}

{% macro stored_key() %}
{% for c in keys %}src.{{ c }}{{ ' AS ' ~ c.stored if c.stored != c.name else '' }}{{ '' if loop.last else ', ' }}{% endfor %}
{%- endmacro %}

{% macro arrivals() %}
SELECT {{ stored_key() }}
FROM (SELECT DISTINCT {{ members }} FROM {{ rows }}{{ ' WHERE is_delete = 0' if has_delete_rows else '' }}) AS src
{% endmacro %}

{% macro new_parents() %}
SELECT
    {{ stored_key() }},
    {{ durable_value }} AS {{ durable_key.stored }}
FROM (
    SELECT DISTINCT {{ members }}
    {% if each_tick %}
    FROM (SELECT src.*, ROW_NUMBER() OVER ({{ each_tick }}) AS rank_in_tick FROM {{ rows }} AS src) AS src
    WHERE is_delete = 0 AND rank_in_tick <= 1
    {% else %}
    FROM {{ rows }}{{ ' WHERE is_delete = 0' if has_delete_rows else '' }}
    {% endif %}
) AS src
{% if key_store %}
LEFT JOIN {{ key_store }} AS key_store ON {{ same_key('key_store', 'src') }}
{% endif %}
WHERE NOT EXISTS (SELECT 1 FROM {{ table }} AS dim WHERE {{ same_key('dim', 'src') }})
{% endmacro %}

{% macro keyed() %}
SELECT
    src.*,
    {% for column in values %}
    {{ column.value }} AS {{ column.name }},
    {% endfor %}
    {% if missing %}
    CASE
        {% for number, condition in missing %}
        WHEN {{ condition }} THEN {{ number }}
        {% endfor %}
    END AS dimgen_missing,
    {% endif %}
{{ into }}FROM {{ rows }} AS src
{% for join in joins %}
{{ join }}
{% endfor %}
{% endmacro %}
