about: A NULL for the former key stands for the row's own, so these two rows agree.
spec:
  dimension: dw.dim_customer
  source: {table: stg.customer, replaces: {id: old_id}}
  business_key: {id: int}
  surrogate_key: customer_key
  columns:
    city: {type: string(8), scd: 2}
source: [id, old_id, city]
loads:
  - {at: 2026-03-01, rows: [[1, null, Lyon], [1, 1, Lyon]]}
expect: {columns: [id, city], rows: [[1, Lyon]]}
