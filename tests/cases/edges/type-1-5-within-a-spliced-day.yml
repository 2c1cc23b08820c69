about: Under splice a tick keeps its latest Type 1.5 value, whichever load brought it and when clocks go back.
spec:
  dimension: dw.dim_customer
  source: {table: stg.customer, effective_at: {name: changed_at, type: timestamptz}}
  business_key: {id: int}
  surrogate_key: customer_key
  columns:
    segment: {type: string(40), scd: 1.5}
  history: {time_zone: Europe/Paris}
  late: splice
source: [id, segment, changed_at]
loads:
  - at: 2026-10-26
    rows:
      - [1, Retail, '2026-10-01 09:00:00+00']
      - [1, Trade, '2026-10-04 10:00:00+00']
      - [2, Retail, '2026-10-01 09:00:00+00']
      - [2, Trade, '2026-10-25 00:50:00+00']
      - [2, null, '2026-10-25 01:10:00+00']
  - at: 2026-10-27
    rows:
      - [1, State, '2026-10-04 09:00:00+00']
      - [1, null, '2026-10-04 11:00:00+00']
expect:
  columns: [id, segment, valid_from]
  rows:
    - [1, Retail, 2026-10-01]
    - [1, Trade, 2026-10-04]
    - [2, Retail, 2026-10-01]
    - [2, Trade, 2026-10-25]
