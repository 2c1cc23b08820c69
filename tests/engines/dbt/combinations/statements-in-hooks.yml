about: Two dimensions share a store, and one looks up the other. Facts without a key are replaced by a NULL, and rekeyed.
other:
  spec:
    dimension: dw.dim_person
    source: {table: stg.person}
    business_key: {id: int}
    surrogate_key: {name: person_key, strategy: max_plus_one}
    durable_key: {name: person_id, store: dw.person_ids}
    unknown_member: true
  source: [id]
spec:
  dimension: dw.dim_customer
  source: {table: stg.customer, effective_at: changed_at}
  business_key: {id: int}
  surrogate_key: {name: customer_key, strategy: max_plus_one}
  durable_key: {name: person_id, store: dw.person_ids}
  lookups:
    agent_key: {dimension: dw.dim_person, match: {id: agent}, scd: 2, missing: fail, when_null: keep}
  unknown_member: true
  late: skip
source: [id, agent, changed_at]
fact:
  fact: dw.fact_sales
  source: {table: stg.sales}
  load: {replace_by: [till]}
  columns: {till: int, id: int, sold_on: date}
  lookups:
    customer_key: {dimension: dw.dim_customer, match: {id: id}, at: sold_on, rekey: true}
fact_source: [till, id, sold_on]
loads:
  - {at: 2026-03-09, other_rows: [[1], [2]]}
  - {at: 2026-03-09, rows: [[1, 1, '2026-03-02 09:00:00']]}
  - {at: 2026-03-09, facts: [[1, 2, 2026-03-05], [1, 2, 2026-03-05], [null, 1, 2026-03-05]]}
  - {at: 2026-03-09, rows: [[1, 2, '2026-03-01 09:00:00'], [2, 9, '2026-03-03 09:00:00']], fails: missing_member}
  - {at: 2026-03-09, rows: [[2, 1, '2026-03-03 09:00:00']]}
  - {at: 2026-03-09, facts: [[null, 1, 2026-03-06]]}
expect:
  columns: [customer_key, person_id, agent_key]
  rows: [[1, 1, 1], [2, 2, 1]]
expect_facts:
  columns: [till, sold_on, customer_key]
  rows: [[1, 2026-03-05, 2], [1, 2026-03-05, 2], [null, 2026-03-06, 1]]
