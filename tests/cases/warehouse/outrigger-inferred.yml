about: A dimension's lookup adds a placeholder, as a fact's does, and goes by the row's own date.
other:
  spec:
    dimension: dw.dim_city
    source: {table: stg.city}
    business_key: {code: string(10)}
    surrogate_key: {name: city_key, strategy: max_plus_one}
    columns:
      region: {type: string(40), scd: 2}
    unknown_member: true
    inferred: {flag: is_inferred}
  source: [code, region]
spec:
  dimension: dw.dim_customer
  source: {table: stg.customer, effective_at: changed_at}
  business_key: {id: int}
  surrogate_key: customer_key
  lookups:
    city_key: {dimension: dw.dim_city, match: {code: city_code}, scd: 2, missing: infer}
  deletes: {column: gone}
source: [id, city_code, gone, changed_at]
staged: {city_code: string}
loads:
  - {at: 2026-03-01, other_rows: [[LYS, East]]}
  - {at: 2026-03-05, other_rows: [[LYS, Centre]]}
  - at: 2026-03-09
    rows:
      - [1, LYS, false, '2026-03-02 09:00:00']
      - [1, LYS, false, '2026-03-06 09:00:00']
      - [2, NCE, false, '2026-03-02 09:00:00']
      - [2, AAA, true, '2026-03-06 09:00:00']
expect:
  columns: [id, city_key, valid_from, valid_to]
  rows:
    - [1, 1, 2026-03-02, 2026-03-05]
    - [1, 2, 2026-03-06, 9999-12-31]
    - [2, 3, 2026-03-02, 2026-03-05]
