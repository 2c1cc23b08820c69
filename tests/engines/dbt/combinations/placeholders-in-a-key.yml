about: The first build has special members and placeholders. A fact's key holds a NULL and the lookup that infers.
spec:
  dimension: dw.dim_asset
  source: {table: stg.asset, effective_at: changed_at, unchanged_when: same}
  business_key:
    code: string(9)
    issuer: {type: string(9), nullable: true}
  surrogate_key: {name: asset_key, strategy: max_plus_one}
  durable_key: {name: asset_id, store: dw.asset_ids}
  columns:
    label: {type: string(9), scd: 2, nullable: false}
  unknown_member: true
  special_members:
    cash: {key: -2, values: {code: CASH, issuer: null, label: Cash}}
  inferred: {flag: is_inferred}
  late: splice
source: [code, issuer, label, changed_at]
fact:
  fact: dw.fact_holding
  source: {table: stg.holding}
  surrogate_key: {name: holding_key, strategy: max_plus_one}
  key: {desk: {type: int, nullable: true}, asset_key: lookup}
  columns: {units: int}
  deletes: {column: is_gone}
  lookups:
    asset_key: {dimension: dw.dim_asset, match: {code: code, issuer: issuer}, missing: infer}
fact_source: [desk, code, issuer, units, is_gone]
loads:
  - {at: 2026-03-09, facts: [[null, CASH, null, 1, false], [null, COIN, null, 2, false], [1, COIN, null, 3, false]]}
  - {at: 2026-03-09, rows: [[COIN, null, A, '2026-03-01 09:00:00']]}
  - {at: 2026-03-09, rows: [[COIN, null, B, '2026-03-01 10:00:00']]}
  - {at: 2026-03-09, facts: [[null, COIN, null, 5, false], [1, COIN, null, null, true], [2, CASH, null, 6, false]]}
expect:
  columns: [asset_key, asset_id, code, label]
  rows: [[-2, -2, CASH, Cash], [1, 1, COIN, B]]
expect_facts:
  columns: [holding_key, desk, asset_key, units]
  rows: [[1, null, -2, 1], [2, null, 1, 5], [4, 2, -2, 6]]
