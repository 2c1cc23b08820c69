about: A marker takes the value of the tick's kept row, and not that of an earlier row of its own batch.
spec:
  dimension: dw.dim_customer
  source: {table: stg.customer, effective_at: changed_at}
  business_key: {id: int}
  surrogate_key: customer_key
  columns:
    city: {type: string(8), scd: 2, unchanged_when: null}
  late: splice
source: [id, city, changed_at]
loads:
  - {at: 2026-03-09, rows: [[1, Nice, '2026-03-05 12:00:00']]}
  - {at: 2026-03-09, rows: [[1, Lyon, '2026-03-05 09:00:00'], [1, null, '2026-03-05 15:00:00']]}
expect: {columns: [city, valid_from], rows: [[Nice, 2026-03-05]]}
