{% import 'wrappers/standard.sql' as standard %}
{% import 'stamps/bigquery.sql' as stamps %}
{% import 'log/bigquery.sql' as log %}
{% from 'signatures/bigquery.sql' import procedure, roll_back %}
{% from 'tables/bigquery.sql' import before_definitions, create_table, create_view %}

{% macro load(load) %}
{{ procedure(load) }}
BEGIN
    {% if load.date_type %}
    DECLARE v_load_date {{ load.date_type }} DEFAULT CAST(COALESCE(p_change_date, {{ load.clock }}) AS {{ load.date_type }});
    {% endif %}
    {% if load.takes_run_id %}
    DECLARE v_run_id STRING DEFAULT NULLIF(p_run_id, '');
    {% endif %}
    {% if load.started_at %}
    DECLARE v_started_at {{ load.instant_type }} DEFAULT {{ load.started_at }};
    {% endif %}
    DECLARE v_problem STRING;
    {% if load.log %}
    DECLARE dimgen_run_number INT64;
    DECLARE dimgen_tries INT64 DEFAULT 0;

    {{ log.take_number(load.log) }}
    {% endif %}

    -- Strings are read and compared under COLLATE(..., ''), since a column's own collation may ignore case.
    BEGIN TRANSACTION;
    BEGIN
        -- Inserts never conflict, but updates do: of two loads at once, one is cancelled and can be run again.
        {% for lock in load.locks %}
        UPDATE {{ lock.lock_table }} SET loads = loads + 1 WHERE true;
        {% endfor %}
        {{ stamps.check(load) }}
        {% for step in load.steps %}

        -- {{ step.comment }}
        {% if step.kind == 'stage' %}
        CREATE OR REPLACE TEMP TABLE {{ step.name }} AS
        {{ step.query }};
        {% elif step.kind == 'guard' %}
        SET v_problem = (SELECT {{ step.message }} FROM (
            {{ step.query }}
        ) AS problems ORDER BY guard_order LIMIT 1);
        {{ stamps.raise_any() }}
        {% elif step.kind == 'update' %}
        {{ standard.update(step) }}
        {% elif step.kind == 'delete' %}
        {{ standard.delete(dict(step, filters=step.filters or ['true']), 'DELETE FROM') }}
        {% else %}
        {{ standard.insert(step) }}
        {% endif %}
        {% endfor %}

        {% if load.report %}
        CREATE OR REPLACE TEMP TABLE dimgen_report AS
        {{ load.report('') }};
        {% endif %}
        {% if load.log %}

        {{ log.insert(load) }}
        {% endif %}
        {% for name in load.tables %}
        DROP TABLE {{ name }};
        {% endfor %}
    EXCEPTION WHEN ERROR THEN
        {{ roll_back() }}
        RAISE;
    END;
    COMMIT TRANSACTION;
    {% if load.log %}
    {{ log.finish(load) }}
    {% endif %}
    {% if load.report %}
    SELECT * FROM dimgen_report;
    {% endif %}
END;
{% endmacro %}
