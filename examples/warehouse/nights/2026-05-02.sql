-- The hill changes its fare zone, and rider 501 buys a year's pass.
UPDATE stg.area SET fare_zone = 1 WHERE area_code = 'HILL';
UPDATE stg.rider SET pass = 'year' WHERE rider_id = 501;
-- Trip 1 comes again, and trip 4 starts at a station that nobody knows.
DELETE FROM stg.trip WHERE trip_id = 2;
INSERT INTO stg.trip VALUES (3, '2026-05-02', 501, 20, 10, 9), (4, '2026-05-02', 502, 99, 10, 21);
DELETE FROM stg.stock;
INSERT INTO stg.stock VALUES ('2026-05-02', 10, 9), ('2026-05-02', 20, 1);
-- One repair is mended and its cost put right. The other is withdrawn.
DELETE FROM stg.repair;
INSERT INTO stg.repair VALUES
    (3, 71, '2026-05-01', '2026-05-02', 81.00, false),
    (4, 71, '2026-05-01', '2026-05-02', 18.00, false),
    (5, 72, NULL, NULL, NULL, true);
