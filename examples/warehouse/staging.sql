-- The staging tables, for DuckDB or Postgres.
CREATE TABLE stg.calendar (full_date date, is_holiday boolean);
CREATE TABLE stg.area (area_code text, parent_code text, fare_zone int);
CREATE TABLE stg.station (station_id int, street text, stand text, docks int, area_code text);
CREATE TABLE stg.rider (rider_id int, postcode text, pass text, usage_band text);
CREATE TABLE stg.tariff (pass text, price decimal(6,2));
CREATE TABLE stg.trip (trip_id bigint, ridden_on date, rider_id int, from_station int, to_station int, minutes int);
CREATE TABLE stg.stock (counted_on date, station_id int, bikes int);
CREATE TABLE stg.repair (entry bigint, repair_id int, reported_on date, mended_on date, cost decimal(8,2), is_withdrawn boolean);
