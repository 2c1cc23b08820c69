{% import 'migrate/standard.sql' as standard %}
{% import 'wrappers/standard.sql' as load %}
{% from 'migrate/standard.sql' import release_views, count_columns, drop_work_table %}
{% from 'stamps/spark.sql' import settle, refuse_rerun, restamp, write %}
{% from 'wrappers/spark.sql' import create_table %}

{% macro script(script) %}
{{ standard.header(script) | trim }}
{% if script.steps %}
{{ standard.not_atomic() }}

SET spark.sql.ansi.enabled = true;
{{ standard.steps(script) }}
{% endif %}
{% endmacro %}

{# CACHE TABLE runs the guard whether or not the client fetches results. A CREATE TABLE that raised it would leave files in the way of the next try. #}
{% macro work_out(change) %}
SET TIME ZONE {{ change.zone }};
CREATE OR REPLACE TEMPORARY VIEW {{ change.work_view }} AS
{{ change.query }};
{% if change.is_guarded %}
CREATE OR REPLACE TEMPORARY VIEW {{ change.guard_view }} AS
SELECT raise_error(dimgen_problem) IS NULL AS never FROM {{ change.work_view }} WHERE dimgen_problem IS NOT NULL;
CACHE TABLE {{ change.guard_view }};
UNCACHE TABLE {{ change.guard_view }};
{% endif %}
{{ keep_rows(change) }}
{% endmacro %}

{% macro keep_rows(change) %}
CREATE TABLE {{ change.work_table }}
USING {{ 'iceberg' if change.table.iceberg else 'delta' }}
{% if change.table.has_odd_names and not change.table.iceberg %}
TBLPROPERTIES ('delta.columnMapping.mode' = 'name')
{% endif %}
AS SELECT * FROM {{ change.work_view }};
{%- endmacro %}

{% macro suspend(stamp) %}
{{ write(stamp, 'migrating', '') }}
{% endmacro %}

{% macro replace_table(change) %}
{{ create_table(change.empty_table, 'CREATE OR REPLACE TABLE') }}
{% endmacro %}

{% macro copy_back(change) %}
{{ standard.copy_back(change) }}
{% for column in change.table.columns if column.numbered_by %}
ALTER TABLE {{ change.table.name }} ALTER COLUMN {{ column.name }} SYNC IDENTITY;
{% endfor %}
{% endmacro %}

{% macro alter(change) %}
{% if change.added %}
{% set has_ntz = 'TIMESTAMP_NTZ' in change.added | map(attribute='type') | join(' ') | upper %}
{% if has_ntz and not change.table.iceberg %}
-- Delta turns this on by itself only for a new table.
ALTER TABLE {{ change.table.name }} SET TBLPROPERTIES ('delta.feature.timestampNtz' = 'supported');
{% endif %}
ALTER TABLE {{ change.table.name }} ADD COLUMNS (
    {% for column in change.added %}
    {{ column.name }} {{ column.type }},
    {% endfor %}
);
{% endif %}
{% endmacro %}

{% macro write_back(change) %}
{% set update = change.update %}
MERGE INTO {{ update.table }} AS {{ update.alias }}
USING {{ update.stage }} AS chg
ON {{ update.on }}
WHEN MATCHED AND {{ update.conditions[0] }} THEN UPDATE
{{ load.assignments(update) }};
{% endmacro %}

{% macro complete(change) %}
{% if change.unset_properties %}
ALTER TABLE {{ change.table.name }}
    UNSET TBLPROPERTIES IF EXISTS ({{ change.unset_properties | map(attribute='text') | join(', ') }});
{% endif %}
{% if change.has_other_properties and change.table.properties.when_altered %}
ALTER TABLE {{ change.table.name }}
    SET TBLPROPERTIES ({{ change.table.properties.when_altered | join(', ') }});
{% endif %}
{% if change.is_redescribed %}
ALTER TABLE {{ change.table.name }} SET TBLPROPERTIES ('comment' = {{ change.table.description or "''" }});
{% endif %}
{% for column in change.described %}
ALTER TABLE {{ change.table.name }} ALTER COLUMN {{ column.name }} COMMENT {{ column.description or "''" }};
{% endfor %}
{% endmacro %}
