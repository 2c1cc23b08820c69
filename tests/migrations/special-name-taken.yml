about: A new special member stops the script. Its business key is a member's.
spec: |
  dimension: dw.dim_customer
  source: {table: stg.customer}
  business_key: {id: int}
  surrogate_key: {name: customer_key, strategy: max_plus_one}
  columns:
    city: {type: string(40), scd: 1}
new_spec: |
  special_members: {walk_in: {key: -2, values: {id: 7}}}
source: [id int, city string]
before:
  - {at: 2026-03-01, rows: [[7, Lyon]]}
fails: "bad_value: dw.dim_customer: a member has the business key of walk_in for id = 7"
