{# The definitions that SQL Server and Fabric share. Reach them through wrappers/transact.sql, which a user may replace. #}
{% import 'wrappers/standard.sql' as standard %}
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
