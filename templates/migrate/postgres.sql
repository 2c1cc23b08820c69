{% import 'migrate/standard.sql' as standard %}
{% from 'migrate/standard.sql' import suspend, count_columns, rewrite, write_back, drop_work_table, drop_foreign_keys %}
{% import 'stamps/postgres.sql' as stamps %}
{% from 'stamps/postgres.sql' import refuse_rerun, restamp %}
{% import 'tables/postgres.sql' as tables %}
{% from 'tables/postgres.sql' import create_collation, grant, revoke %}
{% from 'wrappers/postgres.sql' import create_table, create_index %}

{% macro script(script) %}
{{ standard.header(script) | trim }}
{% if script.steps %}
-- It is one transaction: after an error nothing has changed.

BEGIN;
SET LOCAL DateStyle = 'ISO, YMD';
SET LOCAL IntervalStyle = postgres;
SET LOCAL extra_float_digits = 1;
SET LOCAL bytea_output = hex;
{% if script.locks %}
LOCK TABLE {{ script.locks | map(attribute='table') | join(', ') }} IN SHARE ROW EXCLUSIVE MODE;
{% endif %}
{{ standard.steps(script) }}

COMMIT;
{% endif %}
{% endmacro %}

{# A table of the first release has had no deploy that made the collation. #}
{% macro settle(table) %}
{{ create_collation(table) }}{{ stamps.settle(table) }}
{% endmacro %}

{# A view holds on to its table's columns, and cannot be replaced by one with others. #}
{% macro release_views(views) %}
{{ standard.drop_views(views.gone + views.staying) }}
{% endmacro %}

{% macro work_out(change) %}
SET LOCAL TimeZone = {{ change.zone }};
CREATE TABLE {{ change.work_table }} AS
{{ change.query }};
ANALYZE {{ change.work_table }};
{% if change.is_guarded %}
DO {% filter dollar_quoted %}
DECLARE
    v_problem text := (SELECT MIN(dimgen_problem) FROM {{ change.work_table }});
BEGIN
    IF v_problem IS NOT NULL THEN
        RAISE EXCEPTION '%', v_problem;
    END IF;
END;
{% endfilter %};
{% endif %}
{% endmacro %}

{% macro alter(change) %}
{% set table = change.table.name %}
{% for index in change.old_indexes %}
DROP INDEX IF EXISTS {{ change.schema }}{{ index.name }};
{% if index.former_name %}
DROP INDEX IF EXISTS {{ change.schema }}{{ index.former_name }};
{% endif %}
{% endfor %}
{% if change.old_primary_key and change.is_rekeyed %}
DO {% filter dollar_quoted %}
DECLARE
    v_key name := (SELECT conname FROM pg_constraint WHERE conrelid = {{ change.table.text }}::regclass AND contype = 'p');
BEGIN
    IF v_key IS NOT NULL THEN
        EXECUTE format('ALTER TABLE %s DROP CONSTRAINT %I', {{ change.table.text }}, v_key);
    END IF;
END;
{% endfilter %};
{% endif %}
{% for name in change.dropped %}
ALTER TABLE {{ table }} DROP COLUMN {{ name }};
{% endfor %}
{% for rename in change.renamed %}
ALTER TABLE {{ table }} RENAME COLUMN {{ rename.from }} TO {{ rename.to }};
{% endfor %}
{% for column in change.altered %}
{% if column.is_retyped %}
ALTER TABLE {{ table }} ALTER COLUMN {{ column.name }} TYPE {{ column.type }};
{% endif %}
{% if column.is_loosened %}
ALTER TABLE {{ table }} ALTER COLUMN {{ column.name }} DROP NOT NULL;
{% endif %}
{% endfor %}
{{ standard.add_columns(change) }}
{% if change.unset_properties %}
ALTER TABLE {{ table }} RESET ({{ change.unset_properties | map(attribute='name') | join(', ') }});
{% endif %}
{% if change.is_refilled %}
ALTER TABLE {{ table }} SET (fillfactor = {{ 90 if change.table.is_overwritten else 100 }});
{% if change.table.storage.properties %}
ALTER TABLE {{ table }} SET ({{ tables.properties(change.table.storage.properties) }});
{% endif %}
{% endif %}
{% if change.has_other_tablespace %}
ALTER TABLE {{ table }} SET TABLESPACE {{ change.table.storage.tablespace or 'pg_default' }};
{% endif %}
{% endmacro %}

{% macro delete_rows(change) %}
DELETE FROM {{ change.table.name }} AS {{ change.update.alias }}
WHERE NOT EXISTS (SELECT 1 FROM {{ change.work_table }} AS chg WHERE {{ change.update.on }});
{% endmacro %}

{% macro complete(change) %}
{% for column in change.tightened %}
ALTER TABLE {{ change.table.name }} ALTER COLUMN {{ column.name }} SET NOT NULL;
{% endfor %}
{% if change.new_primary_key and change.is_rekeyed %}
ALTER TABLE {{ change.table.name }} ADD PRIMARY KEY ({{ change.new_primary_key.columns }});
{% endif %}
{% for index in change.new_indexes %}
{{ create_index(change.table, index) }}
{% endfor %}
{{ standard.comments(change) }}
{% endmacro %}

{% macro add_foreign_keys(of) %}
{{ tables.add_foreign_keys(of.table, of.foreign_keys) if of.foreign_keys else '' }}
{% endmacro %}
