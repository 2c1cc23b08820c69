about: A merged fact is now replaced by day, has no key but a surrogate one, and gains a lookup and a column with a default.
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
  key: {sale_id: int}
  columns: {id: int, sold_on: date}
new_fact: |
  load: {replace_by: [sold_on]}
  key: DROP
  surrogate_key: row_key
  columns: {sale_id: int, id: int, sold_on: date, units: {type: int, default: 1, nullable: false}}
  lookups:
    customer_key: {dimension: dw.dim_customer, match: {id: id}, at: sold_on, when_null: keep}
source: [id int, city string]
fact_source: [sale_id int, id int, sold_on date, units int]
before:
  - {at: 2026-03-01, rows: [[1, Lyon]]}
  - {at: 2026-03-05, facts: [[1, 1, 2026-03-02, 5], [2, null, 2026-03-02, 5]]}
expect_facts: {columns: [sale_id, units, customer_key], rows: [[1, 1, 1], [2, 1, null]]}
after:
  - {at: 2026-04-01, facts: [[1, 1, 2026-03-03, 2], [1, 1, 2026-03-03, 2]]}
