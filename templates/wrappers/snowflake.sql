{% import 'wrappers/standard.sql' as standard %}
{% import 'stamps/snowflake.sql' as stamps %}
{% import 'log/snowflake.sql' as log %}
{% import 'signatures/snowflake.sql' as blocks %}
{% from 'tables/snowflake.sql' import before_definitions, create_table, create_view, exact %}

{% macro define(step) %}
-- {{ step.comment }}
CREATE OR REPLACE TEMPORARY VIEW {{ step.name }}_query AS
{{ step.query }};
{% if step.is_source %}
SELECT * FROM {{ step.name }}_query LIMIT 0;  -- For its shape. A table made from a stream would use that up.
CREATE OR REPLACE TEMPORARY TABLE {{ step.name }} {{ exact() }} AS
SELECT * FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()));
{%- else %}
CREATE OR REPLACE TEMPORARY TABLE {{ step.name }} {{ exact() }} AS
SELECT * FROM {{ step.name }}_query LIMIT 0;
{%- endif %}
{% endmacro %}

{% macro load(load) %}
{% set names = load.parameters | map(attribute='name') | list %}
{{ blocks.procedure(load) }}
DECLARE
    {% if load.date_type %}
    v_load_date {{ load.date_type }};
    {% endif %}
    {% if load.takes_run_id %}
    v_run_id varchar DEFAULT NULLIF(p_run_id, '');
    {% endif %}
    {% if load.started_at %}
    v_started_at {{ load.instant_type }};
    {% endif %}
    {% if load.log %}
    dimgen_run_number bigint;
    {% endif %}
    {% if load.report %}
    v_report RESULTSET;
    {% endif %}
    v_loads bigint;
    {{ blocks.declarations() }}
BEGIN
    -- A definition commits, so the stages are made first, empty. They are filled under the lock.
    {% if load.date_type %}
    CREATE OR REPLACE TEMPORARY TABLE {{ load.clock_stage }} (load_date {{ load.date_type }});
    {% endif %}
    {% if names %}
    CREATE OR REPLACE TEMPORARY TABLE dimgen_parameters ({{ names | join(' varchar, ') }} varchar);
    {% endif %}
    {% for step in load.steps if step.kind == 'stage' %}

    {{ define(step) }}
    {% endfor %}
    {% if load.log %}

    {{ log.take_number(load.log) }}
    {% endif %}

    BEGIN TRANSACTION;
    -- Of two loads at once, the second fails here. One that waited might not see the rows of the first.
    {% for lock in load.locks %}
    v_loads := (SELECT MAX(loads) FROM {{ lock.lock_table }});
    UPDATE {{ lock.lock_table }} SET loads = loads + 1 WHERE loads = :v_loads;
    {{ blocks.refuse_if('SQLROWCOUNT = 0', "'another load has just changed this table: run this one again'") }}
    {% endfor %}
    {{ stamps.check(load) }}
    {% if load.date_type %}
    v_load_date := CAST(COALESCE(p_change_date, {{ load.clock }}) AS {{ load.date_type }});
    INSERT INTO {{ load.clock_stage }} VALUES (:v_load_date);
    {% endif %}
    {% if names %}
    INSERT INTO dimgen_parameters VALUES (:{{ names | join(', :') }});
    {% endif %}
    {% if load.started_at %}
    v_started_at := {{ load.started_at }};
    {% endif %}
    {% for step in load.steps %}
    {% if step.kind != 'stage' or (not loop.first and loop.previtem.kind != 'stage') %}

    {% endif %}
    {% if step.kind == 'stage' %}
    INSERT INTO {{ step.name }} SELECT * FROM {{ step.name }}_query;
    {% elif step.kind == 'guard' %}
    -- {{ step.comment }}
    v_problem := (SELECT {{ step.message }} FROM (
        {{ step.query }}
    ) AS problems ORDER BY guard_order LIMIT 1);
    {{ blocks.raise_any() }}
    {% else %}
    -- {{ step.comment }}
    {{ standard.update(step) if step.kind == 'update' else standard.insert(step) if step.kind == 'insert' else standard.delete(step, 'DELETE FROM') }}
    {% endif %}
    {% endfor %}
    {% if load.log %}

    {{ log.insert(load) }}
    {% endif %}
    COMMIT;

    {% if load.report %}
    v_report := (
        {{ load.report('') }}
    );
    {% endif %}
    {% for name in load.tables + (['dimgen_parameters'] if names else []) %}
    DROP TABLE {{ name }};
    {% endfor %}
    {% if load.report %}
    RETURN TABLE(v_report);
    {% endif %}
{{ blocks.ending(true) }}
{% endmacro %}
