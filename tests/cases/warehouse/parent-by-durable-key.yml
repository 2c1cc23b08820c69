about: A child gets the durable key that its parent gets in the same load, and the parent's new version gives it none.
spec:
  dimension: dw.dim_employee
  source: {table: stg.employee}
  business_key: {id: int}
  surrogate_key: employee_key
  durable_key: person_key
  columns:
    title: {type: string(40), scd: 2}
  lookups:
    manager: {dimension: dw.dim_employee, match: {id: manager_id}, scd: 2, returns: durable_key, missing: fail, when_null: board}
  special_members:
    board: {key: 10, values: {title: Board}}
source: [id, title, manager_id]
staged: {manager_id: int}
loads:
  - {at: 2026-03-01, rows: [[1, Clerk, 2]], fails: missing_member}
  - {at: 2026-03-01, rows: [[1, Clerk, 2], [2, Lead, null]]}
  - {at: 2026-03-05, rows: [[1, Clerk, 2], [2, Head, 3], [3, Chief, 3]]}
expect:
  columns: [id, person_key, title, manager, is_current]
  rows:
    - [null, 10, Board, null, true]
    - [1, 11, Clerk, 12, true]
    - [2, 12, Lead, 10, false]
    - [2, 12, Head, 13, true]
    - [3, 13, Chief, 13, true]
