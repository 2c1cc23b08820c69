about: Under splice a marker is resolved anew, so a row that arrives between two others reaches the later one.
spec:
  dimension: dw.dim_customer
  source: {table: stg.customer, effective_at: changed_at, order_by: [lsn, seq], unchanged_when: null}
  business_key: {id: int}
  surrogate_key: customer_key
  columns:
    city: {type: string(40), scd: 2, nullable: false}
    tier: {type: int, scd: 2}
  late: splice
source: [lsn, seq, id, city, tier, changed_at]
loads:
  - {at: 2026-03-09, rows: [[1, 1, 1, null, 1, '2026-03-01 09:00:00']], fails: bad_value}
  - at: 2026-03-09
    rows:
      - [1, 1, 1, Lyon, 1, '2026-03-01 09:00:00']
      - [3, 1, 1, null, 2, '2026-03-08 09:00:00']
      - [3, 2, 1, null, 3, '2026-03-08 09:00:00']
      - [3, 3, 1, null, null, '2026-03-08 09:00:00']
  - {at: 2026-03-09, rows: [[2, 1, 1, Nice, null, '2026-03-04 09:00:00']]}
expect:
  columns: [city, tier, valid_from]
  rows:
    - [Lyon, 1, 2026-03-01]
    - [Nice, 1, 2026-03-04]
    - [Nice, 3, 2026-03-08]
