{% import 'wrappers/transact.sql' as transact %}
{% import 'stamps/transact.sql' as stamps %}
{% from 'tables/tsql.sql' import before_definitions, describe, create_index, create_table, create_view %}

{% macro load(load) %}
SET ANSI_NULLS, QUOTED_IDENTIFIER ON;
GO
CREATE OR ALTER PROCEDURE {{ load.procedure }}
    @change_date datetime2(6) = NULL
AS
BEGIN
    SET NOCOUNT, XACT_ABORT ON;
    {{ transact.declarations(load) }}
    DECLARE @lock int;

    BEGIN TRY
        IF @owns_transaction = 1 BEGIN TRANSACTION;

        -- One load at a time.
        {% for lock in load.locks %}
        EXEC @lock = sp_getapplock @Resource = {{ lock.resource }}, @LockMode = 'Exclusive';
        IF @lock < 0 THROW 50001, N'another load holds the lock', 1;
        {% endfor %}
        {{ stamps.check(load) }}
        {{ transact.steps(load, none) }}
    {{ transact.ending(load) }}
END;
GO
{% endmacro %}
