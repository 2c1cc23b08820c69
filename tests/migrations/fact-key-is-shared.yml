about: A new key that two stored facts share stops the script.
spec: |
  dimension: dw.dim_customer
  source: {table: stg.customer}
  business_key: {id: int}
  surrogate_key: {name: customer_key, strategy: max_plus_one}
  columns:
    city: {type: string(40), scd: 2}
  unknown_member: true
fact: |
  fact: dw.fact_sales
  source: {table: stg.sales}
  load: append
  columns: {till: string(9), units: int}
  lookups:
    customer_key: {dimension: dw.dim_customer, match: {id: id}}
new_fact: |
  load: merge
  key: {till: string(9), customer_key: lookup}
  columns: {units: int}
source: [id int, city string]
fact_source: [till string, id int, units int]
before:
  - {at: 2026-03-01, rows: [[1, Lyon], [2, Metz]]}
  - {at: 2026-03-05, facts: [[a, 1, 5], ['a ', 1, 6]]}
fails: "duplicate_key: dw.fact_sales: facts would share a key"
