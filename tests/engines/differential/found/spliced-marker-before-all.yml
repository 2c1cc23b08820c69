about: A marker that is spliced in before every value has none to stand for.
spec:
  dimension: dw.dim_customer
  source: {table: stg.customer, effective_at: changed_at}
  business_key: {id: int}
  surrogate_key: customer_key
  columns:
    city: {type: string(8), scd: 2, nullable: false, unchanged_when: null}
  late: splice
source: [id, city, changed_at]
loads:
  - {at: 2026-03-09, rows: [[1, Lyon, '2026-03-05 09:00:00']]}
  - {at: 2026-03-09, rows: [[1, null, '2026-03-02 09:00:00'], [1, Nice, '2026-03-08 09:00:00']], fails: bad_value}
expect: {columns: [city, valid_from], rows: [[Lyon, 2026-03-05]]}
