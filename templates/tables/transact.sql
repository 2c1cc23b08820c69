{# The definitions that SQL Server and Fabric share. Reach them through wrappers/transact.sql, which a user may replace. #}
{% import 'wrappers/standard.sql' as standard %}
{% from 'tables/standard.sql' import foreign_key, privileges %}
{% from 'stamps/transact.sql' import is_stamped %}

{% macro create_view(name, query) %}
CREATE OR ALTER VIEW {{ name }} AS
{{ query }};
GO
{% endmacro %}

{% macro first_row(table) %}
{% if table.has_identity %}
SET IDENTITY_INSERT {{ table.name }} ON;
{% endif %}
{{ standard.first_row(table) }}
{%- if table.has_identity +%}
SET IDENTITY_INSERT {{ table.name }} OFF;
{%- endif %}
{% endmacro %}

{# IDENTITY_INSERT needs a right of its own, and a client may carry on after the stamp has been refused. #}
{% macro is_first_row_due(table) %}
NOT EXISTS (SELECT 1 FROM {{ table.name }}{{ ' WHERE ' ~ table.is_first_row if table.is_first_row else '' }})
{%- if table.stamp +%}
    AND {{ is_stamped(table.stamp) }}
{%- endif %}
{% endmacro %}

{# An adopted table may have them under other names. #}
{% macro add_foreign_keys(table, keys, ending) %}
{% for key in keys %}
IF NOT EXISTS (
    SELECT 1 FROM {{ table.catalog }}sys.foreign_key_columns AS fk
    JOIN {{ table.catalog }}sys.columns AS col ON col.object_id = fk.parent_object_id AND col.column_id = fk.parent_column_id
    WHERE col.object_id = OBJECT_ID({{ table.text }}) AND col.name = {{ key.column_text }}
        AND fk.referenced_object_id = OBJECT_ID({{ key.target_text }})
)
    {{ foreign_key(table, key) }}{{ ending }};
{% endfor %}
GO
{%- endmacro %}

{% macro grant(access) %}
{{ privileges(access, 'GRANT', 'TO', access.procedure) | trim }}
GO
{% endmacro %}

{% macro revoke(access) %}
{{ privileges(access, 'REVOKE', 'FROM', access.procedure) }}
{% endmacro %}
