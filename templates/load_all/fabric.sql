{% import 'load_all/transact.sql' as transact %}
{% from 'load_all/transact.sql' import started_at %}

{% macro load_all(all) %}
{{ transact.load_all(all, '') }}
{% endmacro %}
