about: Capitals that run together.
dialect: duckdb
file: |
  CREATE TABLE DIMVESSEL (VESSELKEY INTEGER PRIMARY KEY, PORTKEY INTEGER, VESSELALTERNATEKEY VARCHAR, VESSELNAME VARCHAR,
    WEEKENDCREW INTEGER, ROWISCURRENT BOOLEAN, ROWSTARTDATE DATE, ROWENDDATE DATE, INSERTAUDITKEY INTEGER, UPDATEAUDITKEY INTEGER);
expect:
  business_key: [VESSELALTERNATEKEY]
  surrogate_key: VESSELKEY
  columns: [PORTKEY, VESSELNAME, WEEKENDCREW]
  history: {valid_from: ROWSTARTDATE, valid_to: ROWENDDATE, current_flag: ROWISCURRENT}
  audit: {inserted_run: INSERTAUDITKEY, updated_run: UPDATEAUDITKEY}
  unsure: [PORTKEY]
---
about: The table's subject runs into every name.
dialect: postgres
file: |
  create table dimclinic (skclinicid bigint, clinicid int, clinicname text, clinicvalidfrom date, clinicvalidto date,
    iscurrentrow boolean, loaddatetime timestamp, etlbatchid int);
expect:
  business_key: [clinicid]
  surrogate_key: skclinicid
  columns: [clinicname]
  history: {valid_from: clinicvalidfrom, valid_to: clinicvalidto, current_flag: iscurrentrow}
  audit: {inserted_at: loaddatetime, inserted_run: etlbatchid}
  unsure: []
---
about: Every column starts with the table's initial, and nothing says that it is a dimension.
dialect: spark
file: |
  create table depot (d_depot_sk int not null, d_depot_id char(16) not null, d_rec_start_date date, d_rec_end_date date,
    d_closed_date_sk int, d_depot_name varchar(50), d_manager varchar(40), d_market_id int, d_floor_space int);
expect:
  business_key: [d_depot_id]
  surrogate_key: d_depot_sk
  history: {valid_from: d_rec_start_date, valid_to: d_rec_end_date}
---
about: Shortened words, and a source system that is part of the key.
dialect: postgres
file: |
  create table w_lender_d (row_wid bigint primary key, integration_id varchar(80) not null, datasource_num_id int not null,
    lender_nm varchar(80), eff_from_dt date, eff_thru_dt date, curr_flg char(1) default 'Y', w_insert_dt timestamp,
    w_update_dt timestamp, etl_proc_wid int);
  create unique index on w_lender_d (integration_id, datasource_num_id, eff_from_dt);
expect:
  business_key: [integration_id, datasource_num_id]
  surrogate_key: row_wid
  columns: [lender_nm]
  history: {valid_from: eff_from_dt, valid_to: eff_thru_dt, current_flag: curr_flg}
  audit: {inserted_at: w_insert_dt, updated_at: w_update_dt, inserted_run: etl_proc_wid}
---
about: The most recent row is the current one, and who wrote a row is no attribute.
dialect: tsql
file: |
  CREATE TABLE dw.DimOrchard (OrchardCK bigint IDENTITY NOT NULL, Acres int, CreatedBy nvarchar(50), CreatedOn datetime2,
    UpdatedBy nvarchar(50), UpdatedOn datetime2, SourceSystemKey nvarchar(100), EffectiveFrom datetime2,
    EffectiveTo datetime2 DEFAULT ('31 Dec 9999'), IsMostRecentRecord bit)
expect:
  business_key: [SourceSystemKey]
  columns: [Acres]
  left_out: [CreatedBy, UpdatedBy]
  history: {current_flag: IsMostRecentRecord, open_end: 9999-12-31}
  audit: {inserted_at: CreatedOn, updated_at: UpdatedOn}
---
about: An open end as the United States write it.
dialect: tsql
file: |
  CREATE TABLE DimKiln (KilnKey int IDENTITY, KilnID int, Fuel nvarchar(9), RowStartDate date, RowEndDate date DEFAULT '12/31/2999')
expect:
  history: {open_end: 2999-12-31}
---
about: A pipeline's own dates, and the file that a row came from, which differs every night.
dialect: spark
file: |
  CREATE TABLE gold.dim_rider (dim_rider_id BIGINT GENERATED ALWAYS AS IDENTITY, r_riderkey INT NOT NULL, r_name STRING,
    r_zonekey INT, source_filename STRING, _rescued_data STRING, __START_AT TIMESTAMP_NTZ, __END_AT TIMESTAMP_NTZ) USING DELTA;
expect:
  business_key: [r_riderkey]
  left_out: [source_filename, _rescued_data]
  history: {valid_from: __START_AT, valid_to: __END_AT}
  unsure: [r_zonekey]
---
about: Dates that are numbers cannot be written, and are no attributes either.
dialect: tsql
file: |
  CREATE TABLE DimBaker_SCD2 (BakerID_PK_SK int PRIMARY KEY IDENTITY, BakerID_NK char(5), Town nvarchar(15),
    ValidFromDateKey int, ValidToDateKey int, IsCurrent bit)
expect:
  business_key: [BakerID_NK]
  columns: [Town]
  left_out: [ValidFromDateKey, ValidToDateKey]
  unsure: [ValidFromDateKey and ValidToDateKey]
---
about: Dates from and to, beside a version.
dialect: postgres
file: |
  create table dim_ferry (technical_key bigserial, version int, date_from timestamp, date_to timestamp, ferry_code text, berths int);
expect:
  business_key: [ferry_code]
  columns: [berths]
  history: {valid_from: date_from, valid_to: date_to, version: version}
---
about: A campaign has its own start and end.
dialect: tsql
file: |
  CREATE TABLE DimCampaign (CampaignKey int IDENTITY PRIMARY KEY, CampaignAlternateKey int UNIQUE, StartDate date, EndDate date, IsActive bit)
expect:
  columns: [StartDate, EndDate, IsActive]
  unsure: []
---
about: The member's own dates stay beside those of its versions.
dialect: postgres
file: |
  create table dim_lease (lease_sk serial, lease_no text, start_date date, end_date date, is_active boolean,
    effectivestartdate date, expirationdate date, currentind char(1), last_modified timestamp, dw_load_ts timestamp);
expect:
  columns: [start_date, end_date, is_active, last_modified]
  history: {valid_from: effectivestartdate, valid_to: expirationdate, current_flag: currentind}
  audit: {inserted_at: dw_load_ts}
---
about: Two dates and nothing else are weak evidence of history.
dialect: postgres
file: create table dim_guide (guide_key serial, guide_id int, region text, startdate date, enddate date);
expect:
  history: {valid_from: startdate, valid_to: enddate}
  unsure: [startdate and enddate]
---
about: A layer's name is no part of the subject. Beside a version and an end, "active" is the member's.
dialect: postgres
file: |
  create table gold_dim_tenants_scd2 (tenant_sk bigint, town text, tenant_id text, active boolean, version_number int,
    valid_from date, valid_through date);
expect:
  business_key: [tenant_id]
  surrogate_key: tenant_sk
  columns: [town, active]
  unsure: [active]
