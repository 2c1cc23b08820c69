about: Two columns of one type swap names. The stamp stays as it is, and still a second run does not swap them back.
spec: |
  dimension: dw.dim_customer
  business_key: {id: int}
  surrogate_key: {name: customer_key, strategy: max_plus_one}
  source: {table: stg.customer}
  columns:
    city: {type: string(40), scd: 2}
    region: {type: string(40), scd: 2}
new_spec: |
  columns:
    city: {type: string(40), scd: 2, from: region}
    region: {type: string(40), scd: 2, from: city}
flags: [--rename, city=region, --rename, region=city]
source: [id int, city string, region string]
before:
  - {at: 2026-03-01, rows: [[1, Rhone, Lyon]]}
expect:
  columns: [id, city, region]
  rows:
    - [1, Lyon, Rhone]
