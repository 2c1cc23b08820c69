{% from 'load_all/standard.sql' import from_faults, loads, warnings %}
{% from 'wrappers/spark.sql' import evaluate %}

{% macro started_at() %}(SELECT started_at FROM {{ clock_table }}){% endmacro %}

{% macro load_all(all) %}
{{ all.header }}
-- Each load commits. Run this with a client that stops at the first error, such as spark-sql -f.

{% if all.is_dated %}
-- One reading of the clock for all loads. In a view, even a cached one, each MERGE would read it anew.
DROP TABLE IF EXISTS {{ all.clock_table }};
CREATE TABLE {{ all.clock_table }} USING {{ 'iceberg' if all.iceberg else 'delta' }} AS
SELECT {{ all.now }} AS started_at;
{% endif %}
{{ loads(all) }}
{% if all.is_dated %}
DROP TABLE {{ all.clock_table }};
{% endif %}
{% for table in all.tables %}

-- The checks of {{ table.label }}.
CREATE OR REPLACE TEMPORARY VIEW dimgen_checks AS
{{ from_faults(table.checks, 'raise_error(' ~ table.checks.message ~ ') IS NULL AS never') }};
{{ evaluate('dimgen_checks') }}
UNCACHE TABLE dimgen_checks;
{% endfor %}
{{ warnings(all) }}
{% endmacro %}
