{# A script's variables. It changes no setting, which a SQL warehouse would refuse. #}

{# An assignment is run whether or not the client fetches results. #}
{% macro raise(message) %}
SET dimgen_problem = raise_error({{ message }});
{%- endmacro %}

{% macro declare(name, type) %}
EXECUTE IMMEDIATE 'DECLARE OR REPLACE VARIABLE {{ name }} {{ type }}';
{%- endmacro %}

{% macro require_ansi() %}
IF typeof(COALESCE(1, '1')) = 'string' THEN  -- A value that cannot be cast would become NULL.
    {{ raise("'this script needs ANSI mode'") }}
END IF;
{%- endmacro %}

{% macro prepare(load) %}
-- Views can read only the session's variables, which a block cannot declare directly.
{{ declare('dimgen_problem', 'STRING') }}
{{ require_ansi() }}
{% if load.date_type %}
{{ declare('dimgen_load_date', load.date_type) }}
{% if not load.fixed_date %}
-- The clock is counted from 1970, since the session's time zone is not ours to set.
{% endif %}
SET dimgen_load_date = {{ load.fixed_date or load.shared_clock | default(load.clock) }};
{% if not load.fixed_date %}
{{ if_declared('dimgen_load_date = COALESCE(CAST(session.change_date AS TIMESTAMP_NTZ), dimgen_load_date)') }}
{% endif %}
{% endif %}
{% if load.takes_run_id %}
{{ declare('dimgen_run_id', 'STRING') }}
{{ if_declared("dimgen_run_id = NULLIF(CAST(session.run_id AS STRING), '')") }}
{% endif %}
{% if load.started_at %}
{{ declare('dimgen_started_at', load.instant_type) }}
SET dimgen_started_at = {{ load.started_at }};
{% endif %}
{% endmacro %}

{% macro if_declared(assignment) %}
BEGIN
    DECLARE EXIT HANDLER FOR SQLSTATE '42703' BEGIN END;  -- The caller need not declare it.
    SET {{ assignment }};
END;
{%- endmacro %}
