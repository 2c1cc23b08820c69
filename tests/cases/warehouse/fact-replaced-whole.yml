about: A fact with neither a key nor history is replaced whole, but never by nothing. Its placeholders name their run.
spec:
  dimension: dw.dim_store
  source: {table: stg.store}
  business_key: {store_number: int}
  surrogate_key: {name: store_key, strategy: max_plus_one}
  columns:
    region: {type: string(40), scd: 1}
  unknown_member: true
  inferred: {flag: is_inferred, max_age_days: 36500}
source: [store_number, region]
fact:
  fact: dw.fact_targets
  source: {table: stg.targets, where: "amount IS NULL OR amount >= 0"}
  load: replace_all
  surrogate_key: {name: target_key, strategy: max_plus_one}
  columns:
    amount: {type: int, nullable: false, default: 0}
    stretch: {type: int, expr: amount * 2}
  lookups:
    store_key: {dimension: dw.dim_store, match: {store_number: store_number}, missing: infer, fill: {region: region}, when_null: keep}
settings:
  load_all: dw.load_all
  defaults: {audit: {inserted_at: created_at, inserted_run: created_run}}
fact_source: [store_number, region, amount]
loads:
  - {run_id: 1, facts: [[9, null, 5], [9, West, 5], [4, East, -1]]}
  - {run_id: 2, facts: [[9, North, 7], [9, North, 7], [null, null, null]], rerun: false}
  - {run_id: 3, facts: [[9, West, -1]], fails: too_many_deletes}
expect:
  columns: [store_key, store_number, region, created_run]
  rows: [[1, 9, West, 1]]
expect_facts:
  columns: [store_key, amount, stretch, created_run]
  rows: [[1, 7, 14, 2], [1, 7, 14, 2], [null, 0, null, 2]]
