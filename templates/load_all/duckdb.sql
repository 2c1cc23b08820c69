{% from 'load_all/standard.sql' import from_faults, loads, warnings %}

{% macro started_at() %}getvariable('dimgen_started_at'){% endmacro %}

{% macro load_all(all) %}
{{ all.header }}
-- Each load commits. Run this with a client that stops at the first error, such as duckdb -bail.

{% if all.is_dated %}
SET VARIABLE dimgen_started_at = {{ all.now }};
{% endif %}
{{ loads(all) }}
{% for table in all.tables %}

-- The checks of {{ table.label }}.
SET VARIABLE dimgen_problem = (
    {{ from_faults(table.checks, 'error(' ~ table.checks.message ~ ')') }}
    LIMIT 1
);
{% endfor %}
{{ warnings(all) }}
{% endmacro %}
