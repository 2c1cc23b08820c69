{% import 'tables/spark.sql' as spark %}
{% import 'stamps/databricks.sql' as stamps %}
{% from 'tables/standard.sql' import stamp_comment %}
{% from 'tables/spark.sql' import before_definitions %}

{# Inside a block, open-source Delta takes CLUSTER BY for PARTITIONED BY. #}
{% macro create_table(table, verb='CREATE TABLE IF NOT EXISTS') %}
{{ spark.definition(table, verb) }}
{% if table.stamp %}

{{ stamp_comment() }}
{{ stamps.settle(table, true) }}
{% endif %}
{{ spark.first_rows(table) }}
{%- endmacro %}

{# CREATE OR REPLACE would drop the view's grants. #}
{% macro create_view(name) %}
CREATE VIEW IF NOT EXISTS {{ name }} AS SELECT 1 AS dimgen_is_new;
ALTER VIEW {{ name }} AS
{{ caller() }};
{% endmacro %}

{% macro privileges(access, verb, to) %}
{% for name in access.readable %}
{% set kind = 'TABLE' if loop.first else 'VIEW' %}
{% for reader in access.readers %}
{{ verb }} SELECT ON {{ kind }} {{ name }} {{ to }} {{ reader }};
{% endfor %}
{% endfor %}
{% endmacro %}

{% macro grant(access) %}{{ privileges(access, 'GRANT', 'TO') }}{% endmacro %}

{% macro revoke(access) %}{{ privileges(access, 'REVOKE', 'FROM') }}{% endmacro %}

{% macro deploy(parts, catalogs) %}
-- NOT ATOMIC: each statement commits. It checks every table before it replaces a view.
-- Run it as a file, in the SQL editor or a job's SQL task. In a notebook each BEGIN ... END needs a cell of its own.
{% for part in parts %}

{{ part }}
{% endfor %}
{% endmacro %}
