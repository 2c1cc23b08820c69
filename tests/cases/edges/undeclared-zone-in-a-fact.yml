about: A fact's date is staged with a zone that its spec does not state, and a matched value is never rounded.
other:
  spec:
    dimension: dw.dim_store
    source: {table: stg.store}
    business_key: {store_number: int}
    surrogate_key: {name: store_key, strategy: max_plus_one}
    columns:
      region: {type: string(40), scd: 2}
    history: {time_zone: Asia/Tokyo}
    unknown_member: true
  source: [store_number, region]
spec:
  dimension: dw.dim_customer
  source: {table: stg.customer}
  business_key: {id: int}
  surrogate_key: {name: customer_key, strategy: max_plus_one}
  columns:
    city: {type: string(40), scd: 2}
  history: {time_zone: America/New_York}
  unknown_member: true
source: [id, city]
fact:
  fact: dw.fact_sales
  source: {table: stg.sales}
  key: {sale_id: int}
  columns: {store_number: int, sold_at: timestamp}
  lookups:
    store_key: {dimension: dw.dim_store, match: {store_number: store_number}, at: sold_at}
    customer_key: {dimension: dw.dim_customer, match: {id: buyer}, at: sold_at}
fact_source: [sale_id, buyer, store_number, sold_at]
staged: {sold_at: timestamptz, buyer: numeric}
loads:
  - {at: 2026-03-01, other_rows: [[9, West]]}
  - {at: 2026-03-02, other_rows: [[9, East]]}
  - {at: 2026-03-01, rows: [[1, Albany]]}
  - {at: 2026-03-02, rows: [[1, Buffalo]]}
  - {at: 2026-03-03, facts: [[1, 0.6, 9, '2026-03-01 20:00:00+00']], fails: bad_value}
  - {at: 2206-03-03, facts: [[1, 1, 9, '2026-03-01 20:00:00+00']], fails: bad_value}
  - {at: 2026-03-03, facts: [[1, 1, 9, '2026-03-01 20:00:00+00']]}
expect:
  columns: [customer_key, city]
  rows:
    - [1, Albany]
    - [2, Buffalo]
expect_facts:
  columns: [sale_id, sold_at, store_key, customer_key]
  rows:
    - [1, 2026-03-02 05:00:00, 2, 1]
