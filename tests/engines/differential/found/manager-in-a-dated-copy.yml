about: In a full copy with dates, a row gets its new parent whether it is dated after the change date or takes that date.
spec:
  dimension: dw.dim_employee
  source: {table: stg.employee, effective_at: changed_at}
  business_key: {id: int}
  surrogate_key: {name: employee_key, strategy: max_plus_one}
  columns:
    title: {type: string(40), scd: 2}
  lookups:
    manager_key: {dimension: dw.dim_employee, match: {id: manager_id}, scd: 1}
  unknown_member: true
  deletes: {when_absent: true}
source: [id, title, manager_id, changed_at]
loads:
  - {at: 2026-03-05, rows: [[1, Clerk, null, '2026-03-04 09:00:00']]}
  - at: 2026-03-09
    rows:
      - [1, Clerk, 3, '2026-03-02 09:00:00']
      - [2, Clerk, 3, '2026-03-10 09:00:00']
      - [3, Lead, null, '2026-03-08 09:00:00']
expect:
  columns: [employee_key, id, manager_key]
  rows: [[1, 1, 3], [2, 2, 3], [3, 3, -1]]
