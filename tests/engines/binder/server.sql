-- The parts of SQL Server's own catalog that generated SQL may name, as its documentation gives them.
-- The binder has none, so add whatever a new statement needs.
CREATE TABLE sys.objects (name sysname, object_id int, schema_id int, parent_object_id int, type char(2));
CREATE TABLE sys.tables (name sysname, object_id int, schema_id int);
CREATE TABLE sys.schemas (name sysname, schema_id int);
CREATE TABLE sys.columns (
    object_id int, name sysname, column_id int, system_type_id tinyint, user_type_id int, max_length smallint,
    precision tinyint, scale tinyint, collation_name sysname, is_nullable bit, is_identity bit
);
CREATE TABLE sys.indexes (object_id int, name sysname, index_id int, is_unique bit, is_primary_key bit);
CREATE TABLE sys.foreign_key_columns (parent_object_id int, parent_column_id int, referenced_object_id int);
CREATE TABLE sys.sequences (object_id int, name sysname, current_value sql_variant);
CREATE TABLE sys.extended_properties (class tinyint, major_id int, minor_id int, name sysname, value sql_variant);
CREATE TABLE INFORMATION_SCHEMA.COLUMNS (
    TABLE_CATALOG sysname, TABLE_SCHEMA sysname, TABLE_NAME sysname, COLUMN_NAME sysname, DATA_TYPE sysname,
    IS_NULLABLE varchar(3), CHARACTER_MAXIMUM_LENGTH int, COLLATION_NAME sysname
);
GO
CREATE PROCEDURE sys.sp_getapplock
    @Resource nvarchar(255), @LockMode varchar(32), @LockOwner varchar(32) = NULL, @LockTimeout int = NULL,
    @DbPrincipal sysname = NULL
AS RETURN;
GO
CREATE PROCEDURE sys.sp_executesql @stmt nvarchar(max), @params nvarchar(max) = NULL AS RETURN;
GO
CREATE PROCEDURE sys.sp_addextendedproperty
    @name sysname, @value sql_variant = NULL, @level0type varchar(128) = NULL, @level0name sysname = NULL,
    @level1type varchar(128) = NULL, @level1name sysname = NULL, @level2type varchar(128) = NULL, @level2name sysname = NULL
AS RETURN;
GO
CREATE PROCEDURE sys.sp_updateextendedproperty
    @name sysname, @value sql_variant = NULL, @level0type varchar(128) = NULL, @level0name sysname = NULL,
    @level1type varchar(128) = NULL, @level1name sysname = NULL, @level2type varchar(128) = NULL, @level2name sysname = NULL
AS RETURN;
