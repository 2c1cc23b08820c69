{% import 'migrate/standard.sql' as standard %}
{% from 'migrate/standard.sql' import suspend, release_views, count_columns, copy_back, write_back, drop_work_table %}
{% from 'stamps/duckdb.sql' import settle, refuse_rerun, restamp %}
{% from 'wrappers/duckdb.sql' import create_table %}

{% macro script(script) %}
{{ standard.header(script) | trim }}
{% if script.steps %}
-- It is one transaction. Run it with a client that stops at the first error, such as duckdb -bail.

BEGIN TRANSACTION;
{% for lock in script.locks %}
UPDATE {{ lock.lock_table }} SET loads = loads + 1;
{% endfor %}
{{ standard.steps(script) }}

COMMIT;
{% endif %}
{% endmacro %}

{% macro work_out(change) %}
SET TimeZone = {{ change.zone }};
CREATE TABLE {{ change.work_table }} AS
{{ change.query }};
{% if change.is_guarded %}
SET VARIABLE dimgen_problem = (SELECT error(MIN(dimgen_problem)) FROM {{ change.work_table }} HAVING COUNT(dimgen_problem) > 0);
{% endif %}
{% endmacro %}

{% macro replace_table(change) %}
DROP TABLE {{ change.table.name }};
{{ create_table(change.empty_table) }}
{% endmacro %}

{# DuckDB cannot commit a table that it has altered after updating it, so the comments come now. #}
{% macro alter(change) %}
{{ standard.add_columns(change) }}
{{ standard.comments(change) }}
{% endmacro %}

{% macro complete(change) %}{% endmacro %}
