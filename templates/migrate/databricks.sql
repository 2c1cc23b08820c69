{% import 'migrate/standard.sql' as standard %}
{% from 'migrate/standard.sql' import release_views, count_columns, drop_work_table %}
{% from 'migrate/spark.sql' import suspend, copy_back, alter, write_back, keep_rows, complete %}
{% from 'stamps/databricks.sql' import settle, refuse_rerun, restamp %}
{% from 'sessions/databricks.sql' import raise, require_ansi %}
{% from 'tables/databricks.sql' import grant, revoke %}
{% from 'wrappers/databricks.sql' import create_table %}

{% macro script(script) %}
{{ standard.header(script) | trim }}
{% if script.steps %}
{{ standard.not_atomic() }}

BEGIN
    DECLARE dimgen_problem STRING;
    {{ require_ansi() }}
END;
{{ standard.steps(script) }}
{% endif %}
{% endmacro %}

{# The guard reads the rows that are kept, since the source may have changed by another reading. #}
{% macro work_out(change) %}
CREATE OR REPLACE TEMPORARY VIEW {{ change.work_view }} AS
{{ change.query }};
{{ keep_rows(change) }}
{% if change.is_guarded %}
BEGIN
    DECLARE dimgen_problem STRING;
    SET (dimgen_problem) = (SELECT MIN(dimgen_problem) FROM {{ change.work_table }});
    IF dimgen_problem IS NOT NULL THEN
        {{ drop_work_table(change) | trim }}
        {{ raise('dimgen_problem') }}
    END IF;
END;
{% endif %}
{% endmacro %}

{% macro replace_table(change) %}
{{ create_table(change.empty_table, 'CREATE OR REPLACE TABLE') }}
{% endmacro %}
