-- The city gets a new version, Mill Lane closes, rider 501 moves, and a day's pass costs more.
UPDATE stg.area SET fare_zone = 3 WHERE area_code = 'CITY';
DELETE FROM stg.station WHERE station_id = 20;
UPDATE stg.rider SET postcode = 'M4', usage_band = 'heavy' WHERE rider_id = 501;
UPDATE stg.tariff SET price = 4.50 WHERE pass = 'day';
DELETE FROM stg.trip;
INSERT INTO stg.trip VALUES (5, '2026-05-03', 501, 10, 10, 30);
-- Yesterday is counted again, without Mill Lane.
DELETE FROM stg.stock;
INSERT INTO stg.stock VALUES ('2026-05-02', 10, 10), ('2026-05-03', 10, 11);
DELETE FROM stg.repair;
INSERT INTO stg.repair VALUES (6, 73, '2026-05-03', NULL, NULL, false);
