{% import 'wrappers/transact.sql' as transact %}
{% import 'stamps/transact.sql' as stamps %}
{% from 'tables/standard.sql' import stamp_comment, reserved_keys_comment %}
{% from 'tables/transact.sql' import is_first_row_due, add_foreign_keys, grant, revoke %}

{% macro before_definitions() %}{% endmacro %}

{# Fabric stores no descriptions, so they stand here as comments. #}
{% macro create_table(table) %}
{% if table.note %}
-- {{ table.note }}
{% endif %}
IF OBJECT_ID({{ table.text }}) IS NULL
BEGIN
    {% if table.stamp %}
    DROP TABLE IF EXISTS {{ table.stamp.holder.name }};
    {% endif %}
    CREATE TABLE {{ table.name }} (
        {% for column in table.columns %}
        {% if column.note %}
        -- {{ column.note }}
        {% endif %}
        {{ column.name }} {{ column.type }} {{ 'IDENTITY' if column.numbered_by else 'NOT NULL' if column.required else 'NULL' }},
        {% endfor %}
    ){{ ' WITH (CLUSTER BY (' ~ table.storage.cluster_by ~ '))' if table.storage.cluster_by else '' }};
    {% if table.primary_key %}
    ALTER TABLE {{ table.name }}
        ADD CONSTRAINT {{ table.primary_key.name }}
        PRIMARY KEY NONCLUSTERED ({{ table.primary_key.columns }}) NOT ENFORCED;
    {% endif %}
END;
GO
{% if table.stamp %}

{{ stamp_comment() }}
{{ stamps.settle(table) }}

{% endif %}
{% for row in table.first_rows %}

IF {{ is_first_row_due(dict(table, **row)) }}
BEGIN
    {{ transact.first_row(dict(table, **row)) | trim }}
    {% if table.has_identity %}
    DBCC CHECKIDENT ({{ table.text }}, RESEED);
    {% endif %}
END;
GO
{% endfor %}
{% if table.reserved_keys %}

{{ reserved_keys_comment() }}
DBCC CHECKIDENT ({{ table.text }}, RESEED);
GO
{% endif %}
{% if table.foreign_keys %}

{{ add_foreign_keys(table, table.foreign_keys, ' NOT ENFORCED') }}
{% endif %}
{% endmacro %}

{% macro create_view(name) %}
{{ transact.create_view(name, caller()) }}
{%- endmacro %}

{% macro deploy(parts, catalogs) %}
-- It is one transaction. Run it with a client that stops at the first error, such as sqlcmd -b.

BEGIN TRANSACTION;
GO
{% for part in parts %}

{{ part }}
{% endfor %}

COMMIT TRANSACTION;
GO
{% endmacro %}
