about: A row that starts at an end takes the delete back, whichever is loaded first. An end in the future waits.
spec:
  dimension: dw.dim_customer
  source: {table: stg.customer, effective_at: row_start, effective_until: row_end}
  business_key:
    id: int
    branch: {type: int, nullable: true}
  surrogate_key: false
  columns:
    city: {type: string(40), scd: 2}
  history: {grain: timestamp, time_zone: Europe/Paris}
source: [id, branch, city, row_start, row_end]
loads:
  - {at: '2026-03-10 00:00:00', rows: [[1, null, Lyon, '2026-03-02 09:00:00', '2026-03-01 09:00:00']], fails: bad_value}
  - at: '2026-03-10 00:00:00'
    rows:
      - [1, null, Lyon, '2026-03-01 09:00:00', '2026-03-02 09:00:00']
      - [1, 5, Lyon, '2026-03-01 09:00:00', '2026-03-02 09:00:00']
      - [2, null, Never, '2026-03-01 09:00:00', '2026-03-01 09:00:00']
      - [2, null, Metz, '2026-03-01 09:00:00', '2026-04-01 09:00:00']
  - at: '2026-03-11 00:00:00'
    rows:
      - [1, null, Lyon, '2026-03-02 09:00:00', '9999-12-31 23:59:59.999999']
      - [1, 5, Nice, '2026-03-02 09:00:00', null]
  - {at: '2026-03-12 00:00:00', rows: [[1, 5, Lyon, '2026-03-01 09:00:00', '2026-03-02 09:00:00']]}
expect:
  columns: [id, branch, city, valid_from, valid_to]
  rows:
    - [1, null, Lyon, '2026-03-01 09:00:00', '9999-12-31 00:00:00']
    - [1, 5, Lyon, '2026-03-01 09:00:00', '2026-03-02 09:00:00']
    - [1, 5, Nice, '2026-03-02 09:00:00', '9999-12-31 00:00:00']
    - [2, null, Metz, '2026-03-01 09:00:00', '9999-12-31 00:00:00']
