about: The parent's keys come first.
dialect: tsql
file: |
  CREATE TABLE DimLedger (LedgerKey int IDENTITY PRIMARY KEY, ParentLedgerKey int REFERENCES DimLedger (LedgerKey),
    ParentLedgerCodeAlternateKey int, LedgerCodeAlternateKey int, Title nvarchar(50))
expect:
  business_key: [LedgerCodeAlternateKey]
  lookups: [ParentLedgerKey]
  unsure: []
---
about: An exchange's id and another table's key stand before the member's symbol.
dialect: postgres
file: |
  create table dimfund (sk_fundid bigint primary key, sk_issuerid bigint not null, exchangeid char(6), symbol char(15),
    name text, iscurrent boolean, batchid numeric(5), effectivedate date, enddate date);
expect:
  business_key: [symbol]
  audit: {inserted_run: batchid}
  unsure: [sk_issuerid]
---
about: Nothing identifies a member, and another table's key must not.
dialect: tsql
file: CREATE TABLE DimDivision (DivisionKey int IDENTITY, CurrencyKey int, Share nvarchar(16), DivisionName nvarchar(50))
expect:
  business_key: [DivisionName]
  unsure: [the business key, CurrencyKey]
---
about: A label is a better key than a name, and the audit columns have no marks.
dialect: tsql
file: |
  CREATE TABLE DimOutlet (OutletKey int NOT NULL PRIMARY KEY, OutletLabel nvarchar(100) NOT NULL, OutletName nvarchar(20),
    ETLLoadID int, LoadDate datetime, UpdateDate datetime)
expect:
  business_key: [OutletLabel]
  audit: {inserted_run: ETLLoadID, inserted_at: LoadDate, updated_at: UpdateDate}
  unsure: [the business key]
---
about: In a dimension of batches, the batch is the member.
dialect: postgres
file: create table dim_batch (batch_key serial, batch_id int, brewed_on date, load_id int);
expect:
  business_key: [batch_id]
  audit: {inserted_run: load_id}
---
about: A calendar's key comes from the source, and its current day is no history.
dialect: tsql
file: |
  CREATE TABLE DimDate (DateKey int NOT NULL PRIMARY KEY, FullDate date NOT NULL, WeekStartDate date, WeekEndDate date, IsCurrent bit)
expect:
  business_key: [FullDate]
  columns: [WeekStartDate, WeekEndDate, IsCurrent]
  says: "strategy: given"
---
about: A calendar whose key is its date has no other.
dialect: tsql
file: CREATE TABLE [Dimension].[Date] ([Date] date NOT NULL PRIMARY KEY, [Day Number] int NOT NULL)
expect:
  business_key: [Date]
  says: "surrogate_key: false"
---
about: The database's collation ignores case.
dialect: tsql
file: |
  CREATE DATABASE Mart COLLATE Latin1_General_CI_AS
  GO
  CREATE TABLE DimPier (PierKey int IDENTITY, PierCode nvarchar(5), Berths int)
expect:
  says: "key_match: ignore_case  #"
---
about: An index of the key in lower case.
dialect: postgres
file: |
  create table dim_member (member_key serial, email text, tier text, valid_from date, valid_to date);
  create unique index on dim_member (lower(email)) where valid_to is null;
expect:
  business_key: [email]
  says: "key_match: ignore_case  #"
---
about: The script inserts its special members.
dialect: tsql
file: |
  CREATE TABLE DimTutor (TutorKey int IDENTITY, TutorID int NOT NULL, [Full Name] nvarchar(20) NOT NULL, Senior bit, Since date, Rate int);
  SET IDENTITY_INSERT DimTutor ON
  INSERT DimTutor (TutorKey, TutorID, [Full Name], Senior, Since, Rate)
  VALUES (-2, -2, N'Self-taught', 0, GETDATE(), 1 + 1), (-1, -1, 'Who''s this?', 0, '1900-01-01', NULL), (1, 7, 'Tutor 7', 1, NULL, 0)
expect:
  says: |-
    unknown_member:  # guess: the script inserts it
      key: -1
      values: {TutorID: -1, "Full Name": "Who's this?", Senior: false, Since: "1900-01-01"}
    special_members:
      special_2:  # guess: the script inserts it
        key: -2
        values: {TutorID: -2, "Full Name": "Self-taught", Senior: false}
---
about: A reference has the table's name too, but the index is on the source's id.
dialect: tsql
file: |
  CREATE TABLE Dimension.Grower ([Grower Key] int PRIMARY KEY, [ERP Grower ID] int NOT NULL, [Grower Reference] nvarchar(20),
    [Valid From] datetime2 NOT NULL, [Valid To] datetime2 NOT NULL)
  CREATE INDEX IX ON Dimension.Grower ([ERP Grower ID], [Valid From], [Valid To])
expect:
  business_key: [ERP Grower ID]
  unsure: []
---
about: Without an index, two names that could be the key are a doubt.
dialect: postgres
file: create table dim_grower (grower_key serial, grower_code text, erp_grower_id int, acres int);
expect:
  business_key: [erp_grower_id]
  unsure: [grower_code]
---
about: Strings in a code page stay there, and take no special value that it could lose.
dialect: tsql
file: |
  CREATE TABLE DimCafe (CafeKey int IDENTITY, CafeCode varchar(5), Sign nvarchar(20), Street varchar(30), IsCurrent char(1),
    ValidFrom date, ValidTo date)
  INSERT DimCafe (CafeKey, Sign, Street) VALUES (-1, N'Néant', 'Néant')
expect:
  says: |-
    values: {Sign: Néant}
    physical: {tsql: {varchar: [CafeCode, Street, IsCurrent]}}
---
about: Many keys below 0 are ordinary ones.
dialect: postgres
file: |
  create table dim_tag (tag_key bigint, tag_id int);
  insert into dim_tag values (-1, 1), (-2, 2), (-3, 3), (-4, 4), (-5, 5), (-6, 6), (-7, 7), (-8, 8), (-9, 9), (-10, 10), (-11, 11);
expect:
  unsure: [which rows are special members]
