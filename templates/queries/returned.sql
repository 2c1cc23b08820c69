{% macro without_current() %}
SELECT {{ key_list('src') }}
FROM {{ batch }} AS src
WHERE NOT EXISTS (SELECT 1 FROM {{ table }} AS dim WHERE {{ same_key('dim', 'src') }} AND {{ is_current('dim') }})
{% endmacro %}

{# Picked out first, or Postgres finds the last version of every member. #}
{% macro their_versions() %}
SELECT dim.*
FROM {{ table }} AS dim
WHERE EXISTS (SELECT 1 FROM {{ cte.without_current }} AS src WHERE {{ same_key('dim', 'src') }})
{% endmacro %}

{% macro result() %}
SELECT {{ whole_row }}
{{ into }}FROM {{ cte.their_versions }} AS dim
WHERE {{ is_latest }}
{% endmacro %}
