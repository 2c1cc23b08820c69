{% from 'load_all/standard.sql' import from_faults %}
{% from 'tables/postgres.sql' import grant %}

{% macro started_at() %}v_started_at{% endmacro %}

{% macro raise(faults, level) %}
v_problem := (
    {{ from_faults(faults, 'MIN(' ~ faults.message ~ ')') }}
);
IF v_problem IS NOT NULL THEN
    RAISE {{ level }} '%', v_problem;
END IF;
{%- endmacro %}

{% macro load_all(all) %}
{{ all.header }}
-- It is one transaction: after an error, or a check that fails, nothing has changed.

CREATE OR REPLACE PROCEDURE {{ all.procedure }}(p_change_date timestamp DEFAULT NULL, p_run_id text DEFAULT NULL)
LANGUAGE plpgsql{{ ' SECURITY DEFINER SET search_path = pg_catalog, pg_temp' if all.access.runs_as_owner else '' }}
AS {% filter dollar_quoted %}
DECLARE
    v_started_at {{ all.instant_type }} := {{ all.now }};
    {% for clock in all.clocks %}
    v_date_{{ loop.index }} timestamp := COALESCE(p_change_date, {{ clock }});
    {% endfor %}
    v_problem text;
BEGIN
    {% for table in all.tables %}
    CALL {{ table.procedure }}(v_date_{{ table.zone }}{{ ', p_run_id' if table.takes_run_id else '' }});
    {% endfor %}
    {% for table in all.tables %}

    -- The checks of {{ table.label }}.
    {{ raise(table.checks, 'EXCEPTION') }}
    {% if table.warnings %}
    {{ raise(table.warnings, 'WARNING') }}
    {% endif %}
    {% endfor %}
END;
{% endfilter %};
{{ grant(all.access) }}
{% endmacro %}
