{# What SQL Server and Fabric share. #}
{% import 'migrate/standard.sql' as standard %}
{% import 'wrappers/standard.sql' as load %}

{% macro script(script, options) %}
{{ standard.header(script) | trim }}
{% if script.steps %}
-- It is one batch and one transaction: after an error nothing has changed, whatever the client.
-- Each step is a string, so that it is compiled once the columns that it names exist.
{% if options %}

{{ options }}
{% endif %}

BEGIN TRY
    BEGIN TRANSACTION;
    {{ caller() | trim }}
    {% for step in script.steps %}

    -- {{ step.comment }}
    {% for batch in step.quoted_batches() %}
    EXEC sp_executesql {{ batch }};
    {% endfor %}
    {% endfor %}

    COMMIT TRANSACTION;
END TRY
BEGIN CATCH
    IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION;
    THROW;
END CATCH;
{% endif %}
{% endmacro %}

{% macro guard(change) %}
{% if change.is_guarded %}
GO
DECLARE @problem nvarchar(2048);
SET @problem = (SELECT MIN(dimgen_problem) FROM {{ change.work_table }} WHERE dimgen_problem IS NOT NULL);
SET @problem = REPLACE(@problem, N'%', N'%%');
IF @problem IS NOT NULL THROW 50000, @problem, 1;
{% endif %}
{% endmacro %}

{% macro add_columns(change) %}
{% for column in change.added %}
ALTER TABLE {{ change.table.name }} ADD {{ column.name }} {{ column.type }} {{ 'IDENTITY(1, 1) NOT NULL' if column.numbered_by else 'NULL' }};
{% endfor %}
{% endmacro %}

{% macro write_back(change) %}
{% set update = change.update %}
UPDATE {{ update.alias }}
{{ load.assignments(update) }}
FROM {{ update.table }} AS {{ update.alias }}
JOIN {{ update.stage }} AS chg ON {{ update.on }}
WHERE {{ update.conditions[0] }};
{% endmacro %}
