{% import 'wrappers/standard.sql' as standard %}
{% import 'stamps/postgres.sql' as stamps %}
{% import 'log/postgres.sql' as log %}
{% import 'signatures/postgres.sql' as signatures %}
{% from 'tables/postgres.sql' import before_definitions, create_index, create_table, create_view %}

{% macro load(load) %}
CREATE OR REPLACE PROCEDURE {{ load.procedure }}({{ signatures.parameters(load) }}) LANGUAGE plpgsql
{% if load.runs_as_owner is true %}
SECURITY DEFINER SET search_path = pg_catalog, pg_temp
{% endif %}
SET TimeZone = {{ load.zone }} SET DateStyle = 'ISO, YMD' SET IntervalStyle = postgres SET extra_float_digits = 1
{# Left alone the planner compiles too much, compares on one core, and may join on only part of a key. #}
SET bytea_output = hex SET default_statistics_target = 10 SET random_page_cost = 1.1  -- Writes go by index.
SET jit = off SET enable_mergejoin = off SET parallel_tuple_cost = 0  -- Few rows differ, which the planner cannot know.
AS {% filter dollar_quoted %}
DECLARE
    {% if load.date_type %}
    v_load_date {{ load.date_type }};
    {% endif %}
    {% if load.takes_run_id %}
    v_run_id text := NULLIF(p_run_id, '');
    {% endif %}
    {% if load.started_at %}
    v_started_at {{ load.instant_type }};
    {% endif %}
    {% if load.log %}
    dimgen_run_number bigint;
    {% endif %}
    v_problem text;
    {% if load.report %}
    v_counts record;
    {% endif %}
BEGIN
    {# At a higher isolation level, a load that waited could miss the other's rows. #}
    LOCK TABLE {{ load.locks | map(attribute='table') | join(', ') }} IN SHARE ROW EXCLUSIVE MODE;
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RAISE EXCEPTION 'this {{ load.task }} needs READ COMMITTED';
    {% for stamp in load.stamps %}
    ELSIF {{ stamps.is_missing(stamp) }} THEN
        RAISE EXCEPTION '%', {{ stamp.refusal }};
    {% endfor %}
    END IF;
    {% if load.date_type %}
    v_load_date := COALESCE(p_change_date, {{ load.clock }});
    {% endif %}
    {% if load.started_at %}
    v_started_at := {{ load.started_at }};
    {% endif %}
    {% if load.log %}
    {{ log.take_number(load.log) }}
    {% endif %}
    {% for step in load.steps %}

    {% if step.comment %}
    -- {{ step.comment }}
    {% endif %}
    {% if step.kind == 'stage' %}
    CREATE TEMPORARY {{ 'VIEW' if step.is_view else 'TABLE' }} {{ step.name }} AS
    {{ step.query }};
    {% if not step.is_view %}
    ANALYZE {{ step.name }};
    {% endif %}
    {% elif step.kind == 'guard' %}
    v_problem := (SELECT {{ step.message }} FROM (
        {{ step.query }}
    ) AS problems ORDER BY guard_order LIMIT 1);
    IF v_problem IS NOT NULL THEN
        RAISE EXCEPTION '%', v_problem;
    END IF;
    {% elif step.kind == 'update' %}
    {{ standard.update(step) }}
    {% elif step.kind == 'delete' %}
    {{ standard.delete(step, 'DELETE FROM') }}
    {% else %}
    {{ standard.insert(step) }}
    {% endif %}
    {% endfor %}

    {% if load.report %}
    {{ load.short_report('INTO v_counts ') }};
    RAISE NOTICE '%:{% for count in load.counts %} {{ '%' if count.condition or count.total else 0 }} {{ count.word }}{{ '' if loop.last else ',' }}{% endfor %}', {{ load.label }}
        {%- for count in load.counts if count.condition or count.total %}, v_counts.{{ count.name }}{% endfor %};
    {% endif %}
    {% if load.log %}

    {{ log.insert(load) }}
    {% endif %}
    DROP TABLE {{ load.tables | join(', ') }};
    {% for name in load.views %}
    DROP VIEW {{ name }};
    {% endfor %}
END;
{% endfilter %};
{% if load.takes_run_id %}

{{ signatures.add_run_id([load.procedure_text]) }}
{% endif %}
{% if load.runs_as_owner is true %}
REVOKE ALL ON PROCEDURE {{ load.procedure }}({{ signatures.types(load) }}) FROM PUBLIC;
{% endif %}
{% endmacro %}
