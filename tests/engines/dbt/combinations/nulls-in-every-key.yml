about: dbt matches no NULL. Here one is in the key of a table without a surrogate key, and of its positions.
spec:
  dimension: dw.asset_history
  source: {table: stg.asset, effective_at: changed_at, sequence: lsn}
  business_key:
    code: {type: string(9), nullable: true}
    issuer: {type: int, nullable: true}
  surrogate_key: false
  columns:
    label: {type: string(9), scd: 2}
    seal: {type: binary, scd: 1, default: 00ff}
  audit: {inserted_at: created_at, updated_run: {name: run, type: string(4)}}
source: [lsn, code, issuer, label, seal, changed_at]
loads:
  - {at: 2026-03-09, run_id: "o'1", rows: [[1, COIN, null, A, null, '2026-03-01 09:00:00'], [2, null, 7, B, null, '2026-03-01 09:00:00']]}
  - {at: 2026-03-09, run_id: longer, rows: [], fails: bad_value}
  - {at: 2026-03-09, run_id: two, rows: [[5, COIN, null, C, null, '2026-03-03 09:00:00']]}
  - {at: 2026-03-09, rows: [[6, COIN, null, D, null, '2026-03-04 09:00:00'], [6, COIN, null, E, null, '2026-03-04 09:00:00']], fails: duplicate_key}
  - {at: 2026-03-09, rows: [[4, COIN, null, Stale, null, '2026-03-05 09:00:00']]}
expect:
  columns: [code, issuer, label, seal, valid_to, run]
  rows:
    - [COIN, null, A, 00ff, 2026-03-02, two]
    - [COIN, null, C, 00ff, 9999-12-31, two]
    - [null, 7, B, 00ff, 9999-12-31, "o'1"]
