{% import 'migrate/transact.sql' as transact %}
{% from 'migrate/standard.sql' import suspend, count_columns, rewrite, release_views, drop_work_table, drop_foreign_keys %}
{% import 'tables/tsql.sql' as tables %}
{% from 'tables/tsql.sql' import grant, revoke %}
{% from 'migrate/transact.sql' import write_back %}
{% from 'stamps/transact.sql' import settle, refuse_rerun, restamp %}
{% from 'wrappers/tsql.sql' import before_definitions, create_table, create_index, describe %}

{% macro script(script) %}
{% call transact.script(script, before_definitions() ~ '\nSET XACT_ABORT ON;\nSET DATEFORMAT ymd;') %}
DECLARE @lock int;
{% for lock in script.locks %}
EXEC @lock = sp_getapplock @Resource = {{ lock.resource }}, @LockMode = 'Exclusive';
IF @lock < 0 THROW 50001, N'a load holds the lock', 1;
{% endfor %}
{% endcall %}
{% endmacro %}

{% macro work_out(change) %}
{{ change.query }};
{{ transact.guard(change) }}
{% endmacro %}

{# A batch is compiled as a whole, so one that frees a name ends before one that uses it. #}
{% macro alter(change) %}
{% set table = change.table.name %}
{% for index in change.old_indexes %}
DROP INDEX IF EXISTS {{ index.name }} ON {{ table }};
{% endfor %}
{% for column in change.old_computed %}
ALTER TABLE {{ table }} DROP COLUMN IF EXISTS {{ column.name }};
{% endfor %}
{% if change.old_primary_key %}
ALTER TABLE {{ table }} DROP CONSTRAINT {{ change.old_primary_key.name }};
{% endif %}
{% if change.old_columnstore %}
DROP INDEX IF EXISTS {{ change.old_columnstore }} ON {{ table }};
{% endif %}
{% if change.is_recompressed %}
ALTER TABLE {{ table }} REBUILD WITH (DATA_COMPRESSION = {{ change.table.storage.compression or 'NONE' }});
{% endif %}
{% for name in change.dropped %}
ALTER TABLE {{ table }} DROP COLUMN {{ name }};
{% endfor %}
{% for rename in change.renamed %}
EXEC {{ change.table.catalog }}sys.sp_rename {{ rename.path }}, {{ rename.text }}, N'COLUMN';
{% endfor %}
{% if (change.dropped or change.renamed) and (change.altered or change.added) %}
GO
{% endif %}
{% for column in change.altered %}
ALTER TABLE {{ table }} ALTER COLUMN {{ column.name }} {{ column.type }} {{ 'NOT NULL' if column.stays_required else 'NULL' }};
{% endfor %}
{{ transact.add_columns(change) }}
{% endmacro %}

{% macro delete_rows(change) %}
DELETE {{ change.update.alias }}
FROM {{ change.table.name }} AS {{ change.update.alias }}
WHERE NOT EXISTS (SELECT 1 FROM {{ change.work_table }} AS chg WHERE {{ change.update.on }});
{% endmacro %}

{% macro redescribe(table, description, column) %}
{% set place = "N'SCHEMA', @schema, N'TABLE', " ~ table.bare_text %}
IF EXISTS (SELECT 1 FROM {{ table.catalog }}sys.fn_listextendedproperty(N'MS_Description',
        {{ place }}, {{ "N'COLUMN', " ~ column if column else 'NULL, NULL' }}))
    EXEC {{ table.catalog }}sys.sp_dropextendedproperty N'MS_Description',
        {{ place }}{{ ", N'COLUMN', " ~ column if column else '' }};
{% if description %}
{{ describe(table, description, column) }}
{% endif %}
{% endmacro %}

{% macro complete(change) %}
{% set table = change.table %}
{% for column in change.tightened %}
ALTER TABLE {{ table.name }} ALTER COLUMN {{ column.name }} {{ column.type }} NOT NULL;
{% endfor %}
{# A clustered index takes the rows with it. #}
{% set place = tables.place(table.storage, '[default]') if change.moves else '' %}
{% if change.new_columnstore %}
{{ tables.create_columnstore(table) }}{{ place }};
{% endif %}
{% if change.new_primary_key %}
ALTER TABLE {{ table.name }}
    ADD {{ tables.primary_key(table) }}{{ place }};
{% endif %}
{% for column in table.computed if change.new_indexes %}
IF COL_LENGTH({{ table.text }}, N'{{ column.name }}') IS NULL
    ALTER TABLE {{ table.name }} ADD {{ column.name }} AS {{ column.value }};
{% endfor %}
{% for index in change.new_indexes %}
{{ tables.create_missing_index(table, index) if index.is_further else create_index(table, index) }}
{% endfor %}
{% if change.is_redescribed or change.described %}
DECLARE @description nvarchar(3750), @schema sysname = {{ table.schema_text or 'SCHEMA_NAME()' }};
{% if change.is_redescribed %}
{{ redescribe(table, table.description, none) }}
{% endif %}
{% for column in change.described %}
{{ redescribe(table, column.description, column.text) }}
{% endfor %}
{% endif %}
{% endmacro %}

{% macro add_foreign_keys(of) %}
{{ tables.add_foreign_keys(of.table, of.foreign_keys, '') if of.foreign_keys else '' }}
{% endmacro %}
