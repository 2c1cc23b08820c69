about: A source that is complete in part, with a key part that may be NULL.
spec:
  dimension: dw.dim_asset
  source: {table: stg.asset}
  business_key: {issuer: {type: string(8), nullable: true}, code: int}
  surrogate_key: asset_key
  columns:
    label: {type: string(8), scd: 2}
  deletes: {when_absent: true, within: [issuer], max_percent: 62.5}
source: [issuer, code, label]
loads:
  - {at: 2026-03-01, rows: [[null, 1, a], [null, 2, b], [bank, 1, c]]}
  - {at: 2026-03-05, rows: [[null, 1, a]]}
expect:
  columns: [issuer, code, valid_to]
  rows: [[null, 1, 9999-12-31], [null, 2, 2026-03-04], [bank, 1, 9999-12-31]]
