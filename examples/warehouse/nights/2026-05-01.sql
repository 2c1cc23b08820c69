-- The first night. The harbour comes before the city that it lies in, and a guest leaves a bike in the street.
INSERT INTO stg.calendar VALUES ('2026-05-01', true), ('2026-05-02', NULL), ('2026-05-03', NULL);
INSERT INTO stg.area VALUES ('HARBOUR', 'CITY', 1), ('CITY', NULL, 1), ('HILL', 'CITY', 2);
INSERT INTO stg.station VALUES (10, 'Quay Road', 'A', 12, 'HARBOUR'), (20, 'Mill Lane', 'B', NULL, 'HILL');
INSERT INTO stg.rider VALUES (501, 'H1', 'day', 'light'), (502, 'M4', 'year', 'heavy'), (503, 'M4', 'year', 'heavy');
INSERT INTO stg.tariff VALUES ('day', 4.00), ('year', 90.00);
INSERT INTO stg.trip VALUES (1, '2026-05-01', 501, 10, 20, 14), (2, '2026-05-01', NULL, 20, NULL, 55);
INSERT INTO stg.stock VALUES ('2026-05-01', 10, 7), ('2026-05-01', 20, 3);
INSERT INTO stg.repair VALUES (1, 71, '2026-05-01', NULL, NULL, false), (2, 72, '2026-05-01', NULL, NULL, false);
