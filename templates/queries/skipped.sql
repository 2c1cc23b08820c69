{% import 'queries/common.sql' as common %}

{% macro result() %}
SELECT DISTINCT {{ key_list('chg') }}
{{ into }}{{ common.contradicted(late) }}
{% endmacro %}
