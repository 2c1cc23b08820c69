about: An offset in text counts. A time without one is on the history's clock, even where that skips it.
spec:
  dimension: dw.dim_customer
  source: {table: stg.customer, effective_at: changed_at}
  business_key: {id: int}
  surrogate_key: customer_key
  columns:
    city: {type: string(40), scd: 2}
  history: {grain: timestamp, time_zone: Europe/Paris}
source: [id, city, changed_at]
staged: {changed_at: string}
loads:
  - at: 2026-03-30 00:00:00
    rows:
      - [1, Lyon, '2026-03-01 12:00:00+05:00']
      - [1, Nice, '2026-03-01 09:00:00+00:00']
      - [2, Metz, '2026-03-29 02:30:00']
      - [2, Caen, '2026-03-29 03:10:00']
  - at: 2026-10-26 00:00:00
    rows:
      - [1, Metz, '2026-10-25 02:50:00+02:00']
      - [1, Caen, '2026-10-25 02:10:00+01:00']
    fails: bad_value
  - at: 2026-10-26 00:00:00
    rows:
      - [1, Metz, '2026-10-20 09:00:00+02:00']
      - [1, Caen, '2026-10-20 08:00:00']
    fails: bad_value
expect:
  columns: [id, city, valid_from]
  rows:
    - [1, Lyon, 2026-03-01 08:00:00]
    - [1, Nice, 2026-03-01 10:00:00]
    - [2, Metz, 2026-03-29 02:30:00]
    - [2, Caen, 2026-03-29 03:10:00]
