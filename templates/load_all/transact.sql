{% from 'load_all/standard.sql' import from_faults %}
{% from 'signatures/transact.sql' import parameters %}
{% from 'tables/transact.sql' import grant %}

{% macro started_at() %}@started_at{% endmacro %}

{% macro find(faults) %}
{{ from_faults(faults, '@problem = MIN(' ~ faults.message ~ ')') }};
{%- endmacro %}

{% macro load_all(all, before) %}
{{ all.header }}
-- Each load commits, unless the caller has a transaction.

{{ before }}CREATE OR ALTER PROCEDURE {{ all.procedure }} {{ parameters(true) }}{{ '\nWITH EXECUTE AS OWNER' if all.access.runs_as_owner else '' }} AS
SET NOCOUNT ON;
DECLARE @problem nvarchar(2048), @started_at {{ all.instant_type }} = {{ all.now }};
{% for clock in all.clocks %}
DECLARE @date_{{ loop.index }} datetime2(6) = COALESCE(@change_date, {{ clock }});
{% endfor %}

{# Without TRY, the error of one load would not keep the next from running. #}
BEGIN TRY
    {% for table in all.tables %}
    EXEC {{ table.procedure }} @date_{{ table.zone }}{{ ', @run_id' if table.takes_run_id else '' }};
    {% endfor %}
    {% for table in all.tables %}

    -- The checks of {{ table.label }}.
    {{ find(table.checks) }}
    SET @problem = REPLACE(@problem, N'%', N'%%');
    IF @problem IS NOT NULL THROW 50000, @problem, 1;
    {% if table.warnings %}
    {{ find(table.warnings) }}
    IF @problem IS NOT NULL PRINT @problem;
    {% endif %}
    {% endfor %}
END TRY
BEGIN CATCH
    THROW;
END CATCH;
GO
{% if all.access.callers %}
{{ grant(all.access) }}
{% endif %}
{% endmacro %}
