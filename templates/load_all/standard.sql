{# `faults` is a query of checks, whose CTEs must stay at the top. #}
{% macro from_faults(faults, selected) %}
{{ faults.ctes ~ 'SELECT' }} {{ selected }}
FROM (
    {{ faults.select }}
) AS problems
{%- endmacro %}

{% macro loads(all) %}
{% for table in all.tables %}

-- Load {{ loop.index }} of {{ loop.length }}: {{ table.label }}.
{{ table.script }}
{% endfor %}
{% endmacro %}

{% macro warnings(all) %}
{% for table in all.tables if table.warnings %}

-- These rows only warn.
{{ from_faults(table.warnings, table.warnings.message ~ ' AS warning') }};
{% endfor %}
{% endmacro %}
