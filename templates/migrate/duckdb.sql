{% import 'migrate/standard.sql' as standard %}
{% from 'migrate/standard.sql' import suspend, release_views, count_columns, copy_back, write_back, drop_work_table %}
{% from 'stamps/duckdb.sql' import settle, refuse_rerun, restamp %}
{% from 'wrappers/duckdb.sql' import create_table %}

{% macro script(script) %}
{{ standard.header(script) | trim }}
{% if script.steps %}
-- It is one transaction. Run it with a client that stops at the first error, such as duckdb -bail.

SET default_order = 'ASC';
SET default_collation = '';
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
SET VARIABLE dimgen_problem = (SELECT error(MIN(dimgen_problem))
    FROM {{ change.work_table }} HAVING COUNT(dimgen_problem) > 0);
{% endif %}
{% endmacro %}

{# An adopted table may have had its keys from anywhere, and may have lost the rows with the highest. #}
{% macro replace_table(change) %}
{% if change.table.sequence and not change.old_key %}
CREATE SEQUENCE IF NOT EXISTS {{ change.table.sequence.name }};
SET VARIABLE dimgen_next_key = setval({{ change.table.sequence.text }}, (SELECT COUNT(*) + 1 FROM {{ change.work_table }}), false);
{% elif change.table.sequence %}
-- The sequence goes on after every key that the table has, or that a sequence of its own has given.
SET VARIABLE dimgen_next_key = setval({{ change.table.sequence.text }}, GREATEST(
    nextval({{ change.table.sequence.text }}),
    (SELECT MAX({{ change.old_key.name }}) + 1 FROM {{ change.table.name }}),
    (
        SELECT MAX(last_value) + 1
        FROM pragma_table_info({{ change.table.text }})
        JOIN duckdb_sequences() ON contains(lower(dflt_value), lower(sequence_name))
        WHERE lower(name) = lower({{ change.old_key.text }})
            AND NOT contains(lower(dflt_value), lower({{ change.table.bare_text }} || '_seq'))
    )
), false);
{% endif %}
DROP TABLE {{ change.table.name }};
{{ create_table(change.empty_table) }}
{% endmacro %}

{# DuckDB cannot commit a table that it has altered after updating it, so the comments come now. #}
{% macro alter(change) %}
{{ standard.add_columns(change) }}
{{ standard.comments(change) }}
{% endmacro %}

{% macro complete(change) %}{% endmacro %}
