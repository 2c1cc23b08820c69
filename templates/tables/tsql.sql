{% import 'wrappers/transact.sql' as transact %}
{% import 'stamps/transact.sql' as stamps %}
{% from 'tables/standard.sql' import stamp_comment, reserved_keys_comment, index_key %}
{% from 'tables/transact.sql' import is_first_row_due, add_foreign_keys, grant, revoke %}

{# Filtered indexes need these. #}
{% macro before_definitions() %}
SET ANSI_NULLS, ANSI_PADDING, ANSI_WARNINGS, ARITHABORT, CONCAT_NULL_YIELDS_NULL, QUOTED_IDENTIFIER ON;
SET NUMERIC_ROUNDABORT OFF;
GO
{%- endmacro %}

{% macro describe(table, description, column) %}
SET @description = {{ description }};
EXEC {{ table.catalog }}sys.sp_addextendedproperty N'MS_Description', @description,
    N'SCHEMA', @schema, N'TABLE', {{ table.bare_text }}
{%- if column %}, N'COLUMN', {{ column }}{% endif %};
{%- endmacro %}

{% macro create_index(table, index) %}
CREATE {{ 'UNIQUE ' if index.unique else '' }}INDEX {{ index.name }}
    {{ index_key(table, index) }};
{%- endmacro %}

{% macro create_missing_index(table, index) %}
IF NOT EXISTS (SELECT 1 FROM {{ table.catalog }}sys.indexes WHERE object_id = OBJECT_ID({{ table.text }}) AND name = {{ index.text }})
    {{ create_index(table, index) }}
{%- endmacro %}

{% macro place(storage, otherwise) %}
{% if storage.partitioning %} ON {{ storage.partitioning.scheme }} ({{ storage.partitioning.columns[0] }})
{%- elif storage.filegroup or otherwise %} ON {{ storage.filegroup or otherwise }}{% endif %}
{% endmacro %}

{% macro primary_key(table) %}
CONSTRAINT {{ table.primary_key.name }} PRIMARY KEY {{ 'NONCLUSTERED ' if table.storage.columnstore else '' }}({{ table.primary_key.columns }})
{%- endmacro %}

{% macro create_columnstore(table) %}
CREATE CLUSTERED COLUMNSTORE INDEX {{ table.storage.columnstore }} ON {{ table.name }}
{%- endmacro %}

{% macro reserve_keys(table, keys) %}
{% if table.sequence %}
IF EXISTS (
    SELECT 1 FROM sys.sequences
    WHERE object_id = OBJECT_ID({{ table.sequence.text }}) AND CAST(current_value AS bigint) <= {{ keys.highest }}
)
    ALTER SEQUENCE {{ table.sequence.local_name }} RESTART WITH {{ keys.next }};
{%- else %}
IF IDENT_CURRENT({{ table.text }}) < {{ keys.highest }}
    DBCC CHECKIDENT ({{ table.text }}, RESEED, {{ keys.highest }});
{%- endif %}
{% endmacro %}

{% macro create_table(table) %}
{% if table.sequence %}
IF OBJECT_ID({{ table.sequence.text }}) IS NULL
    CREATE SEQUENCE {{ table.sequence.local_name }} AS {{ table.sequence.type }} START WITH 1;
GO
{% endif %}
IF OBJECT_ID({{ table.text }}) IS NULL
BEGIN
    {% if table.stamp %}
    DROP TABLE IF EXISTS {{ table.stamp.holder.name }};
    {% endif %}
    CREATE TABLE {{ table.name }} (
        {% for column in table.columns %}
        {{ column.name }} {{ column.type }}
        {%- if column.numbered_by == 'identity' %} IDENTITY(1, 1){% endif %} {{ 'NOT NULL' if column.required else 'NULL' }}
        {%- if column.numbered_by == 'sequence' %} DEFAULT (NEXT VALUE FOR {{ table.sequence.local_name }}){% endif %},
        {% endfor %}
        {% if table.primary_key %}
        {{ primary_key(table) }}
        {% endif %}
    ){{ place(table.storage, none) }}{{ ' WITH (DATA_COMPRESSION = ' ~ table.storage.compression ~ ')' if table.storage.compression else '' }};
    {% if table.storage.columnstore %}
    {{ create_columnstore(table) }};
    {% endif %}
    {% if table.computed %}
    -- The optimiser finds an index on such a column wherever a query has its expression.
    {% endif %}
    {% for column in table.computed %}
    ALTER TABLE {{ table.name }} ADD {{ column.name }} AS {{ column.value }};
    {% endfor %}
    {% for index in table.indexes if not index.is_further %}
    {{ create_index(table, index) }}
    {% endfor %}
    {% if table.is_unindexed %}
    -- An index is left out, since the key has no length or is too long for one. Shorten it, as in string(100).
    {% endif %}
    {% if table.is_described %}

    DECLARE @description nvarchar(3750), @schema sysname = {{ table.schema_text or 'SCHEMA_NAME()' }};
    {% if table.description %}
    {{ describe(table, table.description, none) }}
    {% endif %}
    {% for column in table.columns if column.description %}
    {{ describe(table, column.description, column.text) }}
    {% endfor %}
    {% endif %}
END;
GO
{% if table.stamp %}

{{ stamp_comment() }}
{{ stamps.settle(table) }}

{% endif %}
{% for index in table.indexes if index.is_further %}
{{ create_missing_index(table, index) }}
{% if loop.last %}
GO
{% endif %}
{% endfor %}
{% for row in table.first_rows %}

IF {{ is_first_row_due(dict(table, **row)) }}
BEGIN
    {{ transact.first_row(dict(table, **row)) | trim }}
END;
GO
{% endfor %}
{% if table.reserved_keys %}

{{ reserved_keys_comment() }}
{{ reserve_keys(table, table.reserved_keys) }}
GO
{% endif %}
{% if table.foreign_keys %}

{{ add_foreign_keys(table, table.foreign_keys, '') }}
{% endif %}
{% endmacro %}

{% macro create_view(name) %}
{{ transact.create_view(name, caller()) }}
{%- endmacro %}

{% macro deploy(parts, catalogs) %}
-- It is one transaction: after an error nothing has changed. If the client carries on, NOEXEC skips the other files.

SET XACT_ABORT ON;
BEGIN TRANSACTION;
GO
{% for part in parts %}

{{ part }}
IF @@ERROR <> 0 OR @@TRANCOUNT = 0 SET NOEXEC ON;
GO
{% endfor %}

DECLARE @is_deployed bit;
COMMIT TRANSACTION;
SET @is_deployed = 1;
SET NOEXEC OFF;
IF @is_deployed IS NULL AND @@TRANCOUNT > 0 ROLLBACK TRANSACTION;
GO
{% endmacro %}
