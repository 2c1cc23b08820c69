about: >-
  Special members come, and the unknown one gets values. They have their own keys in a new durable key, and their own
  values or the default in a new column. Facts without a customer move to one of them.
spec: |
  dimension: dw.dim_customer
  source: {table: stg.customer}
  business_key: {id: int}
  surrogate_key: {name: customer_key, strategy: identity}
  columns:
    city: {type: string(40), scd: 2, current: city_today}
  unknown_member: true
fact: |
  fact: dw.fact_sales
  source: {table: stg.sales}
  key: {sale_id: int}
  columns: {id: int, sold_on: date}
  lookups:
    customer_key: {dimension: dw.dim_customer, match: {id: id}, at: sold_on}
new_spec: |
  durable_key: person
  columns:
    city: {type: string(40), scd: 2, current: city_today}
    tier: {type: string(9), scd: 2, nullable: false, default: none}
  unknown_member: {values: {id: 0, city: Unknown, tier: '?'}}
  special_members: {lost: {key: -2}, walk_in: {key: 50, values: {city: Here}}}
  audit: {inserted_run: run}
new_fact: |
  lookups:
    customer_key: {dimension: dw.dim_customer, match: {id: id}, at: sold_on, when_null: walk_in}
  audit: {updated_at: changed_at}
source: [id int, city string, tier string]
fact_source: [sale_id int, id int, sold_on date]
before:
  - {at: 2026-03-01, rows: [[1, Lyon, gold]]}
  - {at: 2026-03-05, rows: [[1, Nice, gold]]}
  - {at: 2026-03-05, facts: [[1, 1, 2026-03-02], [2, null, 2026-03-02], [3, 9, 2026-03-02]]}
expect:
  columns: [customer_key, person, id, city, city_today, tier, run]
  rows:
    - [-1, -1, 0, Unknown, Unknown, '?', null]
    - [-2, -2, null, null, null, none, null]
    - [50, 50, null, Here, Here, none, null]
    - [1, 51, 1, Lyon, Nice, none, null]
    - [2, 51, 1, Nice, Nice, gold, null]
expect_facts: {columns: [sale_id, customer_key, changed_at], rows: [[1, 1, null], [2, 50, null], [3, -1, null]]}
after:
  - {at: 2026-04-01, rows: [[2, Metz, null]]}
finally:
  columns: [customer_key, person]
  rows: [[-1, -1], [-2, -2], [50, 50], [1, 51], [2, 51], [51, 52]]
