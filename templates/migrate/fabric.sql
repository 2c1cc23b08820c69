{% import 'migrate/standard.sql' as standard %}
{% import 'migrate/transact.sql' as transact %}
{% from 'migrate/standard.sql' import suspend, release_views, count_columns, drop_work_table %}
{% from 'migrate/transact.sql' import write_back %}
{% from 'stamps/transact.sql' import settle, refuse_rerun, restamp %}
{% import 'tables/fabric.sql' as tables %}
{% from 'tables/fabric.sql' import grant, revoke %}
{% from 'wrappers/fabric.sql' import create_table %}

{% macro script(script) %}
{% call transact.script(script, none) %}
{% for lock in script.locks %}
UPDATE {{ lock.lock_table }} SET loads = loads + 1;
{% endfor %}
{% endcall %}
{% endmacro %}

{% macro work_out(change) %}
CREATE TABLE {{ change.work_table }} AS
{{ change.query }};
{{ transact.guard(change) }}
{% endmacro %}

{% macro replace_table(change) %}
DROP TABLE {{ change.table.name }};
GO
{{ create_table(change.empty_table) }}
{% endmacro %}

{% macro copy_back(change) %}
{% if change.table.has_identity %}
SET IDENTITY_INSERT {{ change.table.name }} ON;
{% endif %}
{{ standard.copy_back(change) }}
{% if change.table.has_identity %}
SET IDENTITY_INSERT {{ change.table.name }} OFF;
DBCC CHECKIDENT ({{ change.table.text }}, RESEED);
{% endif %}
{% endmacro %}

{% macro alter(change) %}
{{ transact.add_columns(change) }}
{% endmacro %}

{% macro complete(change) %}{% endmacro %}

{% macro drop_foreign_keys(of) %}
{% for key in of.foreign_keys %}
IF EXISTS (
    SELECT 1 FROM {{ of.table.catalog }}sys.objects
    WHERE parent_object_id = OBJECT_ID({{ of.table.text }}) AND name = {{ key.text }}
)
    ALTER TABLE {{ of.table.name }} DROP CONSTRAINT {{ key.name }};
{% endfor %}
{% endmacro %}

{% macro add_foreign_keys(of) %}
{{ tables.add_foreign_keys(of.table, of.foreign_keys, ' NOT ENFORCED') if of.foreign_keys else '' }}
{% endmacro %}
