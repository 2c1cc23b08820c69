{% macro result() %}
SELECT DISTINCT {{ key_list('chg') }}
{{ into }}FROM {{ newcomers }} AS chg
WHERE NOT EXISTS (SELECT 1 FROM {{ key_store }} AS key_store WHERE {{ same_key('key_store', 'chg') }})
    {% if is_newcomer %}
    AND {{ is_newcomer }}
    {% endif %}
{% endmacro %}
