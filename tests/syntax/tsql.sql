SET ANSI_NULLS, QUOTED_IDENTIFIER ON;
SET NUMERIC_ROUNDABORT OFF;
GO
IF OBJECT_ID(N'dw.keys', N'SO') IS NULL
    CREATE SEQUENCE dw.keys AS bigint START WITH 1 INCREMENT BY 1;
IF OBJECT_ID(N'dw.dim', N'U') IS NULL
BEGIN
    CREATE TABLE dw.dim (
        sk bigint IDENTITY(1, 1) NOT NULL,
        other bigint NOT NULL CONSTRAINT dim_other DEFAULT (NEXT VALUE FOR dw.keys),
        [odd ]] name] nvarchar(max) COLLATE Latin1_General_100_BIN2 NULL,
        limit datetime2(6) NULL,
        CONSTRAINT dim_pk PRIMARY KEY CLUSTERED (sk)
    );
    CREATE UNIQUE NONCLUSTERED INDEX dim_current ON dw.dim (id, valid_from DESC) INCLUDE (sk) WHERE is_current = 1;
    SET IDENTITY_INSERT dw.dim ON;
    INSERT INTO dw.dim (sk, name) VALUES (-1, N'it''s \');
    SET IDENTITY_INSERT dw.dim OFF;
    DBCC CHECKIDENT ('dw.dim', RESEED);
END;
ALTER TABLE dw.dim ADD CONSTRAINT dim_key PRIMARY KEY NONCLUSTERED (sk) NOT ENFORCED;
ALTER TABLE dw.dim ADD note nvarchar(10) NULL, other int NULL;
ALTER TABLE dw.dim ALTER COLUMN note nvarchar(20) NOT NULL;
ALTER TABLE dw.dim DROP COLUMN note;
DROP INDEX IF EXISTS dim_current ON dw.dim;
EXEC sys.sp_rename N'dw.dim.a', N'b', 'COLUMN';
EXEC('CREATE VIEW dw.v AS SELECT ''a'' AS letter');
GO
CREATE OR ALTER VIEW dw.dim_now AS
SELECT sk, limit FROM dw.dim WHERE is_current = 1;
go
CREATE OR ALTER PROCEDURE dw.load_dim
    @change_date datetime2(6) = NULL,
    @rows int = 0 OUTPUT
AS
BEGIN
    SET NOCOUNT, XACT_ABORT ON;
    DECLARE @own bit = CASE WHEN @@TRANCOUNT = 0 THEN 1 ELSE 0 END, @lock int;
    DECLARE @message nvarchar(2048);
    SET @change_date = COALESCE(@change_date, CAST(SYSDATETIMEOFFSET() AT TIME ZONE 'UTC' AS datetime2(6)));
    BEGIN TRY
        IF @own = 1 BEGIN TRANSACTION; ELSE SAVE TRANSACTION load_dim;
        EXEC @lock = sys.sp_getapplock @Resource = N'dw.dim', @LockMode = 'Exclusive', @LockTimeout = -1;
        IF @lock < 0 THROW 50000, N'locked', 1;
        DROP TABLE IF EXISTS #changes;
        WITH source AS (
            SELECT
                id,
                name,
                CONVERT(char(64), HASHBYTES('SHA2_256', name COLLATE DATABASE_DEFAULT), 2) AS digest
            FROM dw.stg WITH (TABLOCK, HOLDLOCK)
        )
        SELECT id, name INTO #changes FROM source OPTION (RECOMPILE);
        SELECT TOP (1) @message = CONCAT(N'null_key: ', id), @lock = 1 FROM #changes ORDER BY id;
        IF @message IS NOT NULL
        BEGIN
            THROW 50001, @message, 1;
        END
        ELSE PRINT N'fine';
        UPDATE dim SET valid_to = DATEADD(day, -1, @change_date), is_current = 0
        FROM dw.dim AS dim
        JOIN #changes AS changes ON changes.id = dim.id
        CROSS APPLY (VALUES (1), (2)) AS twice (n)
        WHERE EXISTS (SELECT dim.name EXCEPT SELECT changes.name);
        SET @rows += @@ROWCOUNT;
        INSERT INTO dw.dim (sk, id)
        SELECT NEXT VALUE FOR [dw].keys OVER (ORDER BY id), id FROM #changes;
        WITH old AS (SELECT id FROM #changes) DELETE dim FROM dw.dim AS dim JOIN old ON old.id = dim.id;
        IF @own = 1 COMMIT TRANSACTION;
    END TRY
    BEGIN CATCH
        IF @own = 1 AND XACT_STATE() <> 0 ROLLBACK TRANSACTION;
        THROW;
    END CATCH;
END;
GO
