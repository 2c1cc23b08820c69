about: Nothing in the name says fact, and a constraint gives its key.
dialect: postgres
file: |
  create table kiosk_returns (kr_returned_date_sk int, kr_item_sk int not null, kr_customer_sk int, kr_slip_number int not null,
    kr_quantity int, kr_refund decimal(7,2), primary key (kr_item_sk, kr_slip_number));
expect:
  kind: fact
  key: [kr_item_sk, kr_slip_number]
---
about: Its own key is no business key, so nothing says how it is loaded.
dialect: tsql
file: |
  CREATE TABLE [Fact].[Rental] ([Rental Key] bigint IDENTITY NOT NULL, [Date Key] date NOT NULL, [Bike Key] int NOT NULL,
    [Source Rental ID] int NOT NULL, [Minutes] int NOT NULL, [Lineage Key] int NOT NULL, PRIMARY KEY ([Rental Key], [Date Key]))
expect:
  kind: fact
  surrogate_key: Rental Key
  columns: [Date Key, Bike Key, Source Rental ID, Minutes]
  audit: {inserted_run: Lineage Key}
  unsure: [how it is loaded, Bike Key]
---
about: A fact without measures, in names that run together.
dialect: postgres
file: create table factvisits (sk_patientid bigint, sk_clinicid bigint, sk_dateid_booked bigint, batchid int);
expect:
  kind: fact
  audit: {inserted_run: batchid}
---
about: Keys and measures outweigh the name, but not for sure.
dialect: postgres
file: |
  create table dimauction (auctionid int, sk_sellerid int, sk_buyerid int, sk_dateid int, status text, price numeric(8,2), fee numeric(8,2));
expect:
  kind: fact
  says: --kind dimension
---
about: A factory is no fact, though it has keys and numbers.
dialect: postgres
file: create table factory (factory_key serial, factory_code text, region_key int, name text, town text, floor_space int);
expect:
  business_key: [factory_code]
---
about: Dates of a fact are no history.
dialect: duckdb
file: |
  create table fct_stays (stay_id bigint primary key, guest_key int, start_date date, end_date date, created_at timestamp, total decimal(9,2));
expect:
  kind: fact
  key: [stay_id]
  columns: [guest_key, start_date, end_date, created_at, total]
---
about: Many keys of other tables, but it has an id of its own and describes it.
dialect: postgres
file: |
  create table donor (o_donor_sk int primary key, o_donor_id char(16), o_home_sk int, o_work_sk int, o_first_date_sk int,
    o_title text, o_surname text, o_birth_year int);
expect:
  business_key: [o_donor_id]
