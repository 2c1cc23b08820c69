about: A new column takes no value that a load would refuse.
spec: |
  dimension: dw.dim_customer
  business_key: {id: int}
  surrogate_key: customer_key
  source: {table: stg.customer}
  columns:
    city: {type: string(40), scd: 2}
new_spec: |
  columns:
    city: {type: string(40), scd: 2}
    floor: {type: int, scd: 1}
source: [id int, city string, floor numeric]
before:
  - {at: 2026-03-01, rows: [[1, Lyon, 2], [2, Metz, 1.5]]}
fails: "bad_value: dw.dim_customer: floor has a fraction for id = 2"
