{% import 'wrappers/transact.sql' as transact %}
{% import 'stamps/transact.sql' as stamps %}
{% from 'tables/fabric.sql' import before_definitions, create_table, create_view %}

{% macro load(load) %}
CREATE OR ALTER PROCEDURE {{ load.procedure }}
    @change_date datetime2(6) = NULL
AS
BEGIN
    SET NOCOUNT ON;
    {{ transact.declarations(load) }}
    {% for name in load.tables %}
    DROP TABLE IF EXISTS {{ name }};
    {% endfor %}

    BEGIN TRY
        IF @owns_transaction = 1 BEGIN TRANSACTION;

        -- Inserts never conflict in Fabric, but updates do: of two loads at once, one fails and can be run again.
        {% for lock in load.locks %}
        UPDATE {{ lock.lock_table }} SET loads = loads + 1;
        {% endfor %}
        {{ stamps.check(load) }}
        {{ transact.steps(load, 'WITH (DISTRIBUTION = ROUND_ROBIN) AS') }}
    {{ transact.ending(load) }}
END;
GO
{% endmacro %}
