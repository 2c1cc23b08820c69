about: A log with two position columns, ties, markers and a changed key, cut between a delete and its insert and delivered again.
spec:
  dimension: dw.dim_customer
  source:
    table: stg.customer
    where: op <> 'before'
    effective_at: changed_at
    sequence: [file_no, {name: place, type: string(10)}]
    replaces: {id: old_id}
    unchanged_when: '(same)'
  business_key: {id: int}
  surrogate_key: {name: customer_key, strategy: max_plus_one}
  durable_key: person_key
  columns:
    city: {type: string(4), scd: 2, default: None}
    name: {type: string(10), scd: 1, nullable: false}
  deletes: {column: op, values: [d, gone], ties: delete_first}
source: [file_no, place, op, id, old_id, city, name, changed_at]
staged: {op: string, old_id: int}
loads:
  - at: 2026-03-09
    rows: [[1, a, c, 1, null, Lyon, (same), '2026-03-01 09:00:00']]
    fails: bad_value
  - at: 2026-03-09
    rows:
      - [1, a, c, 1, null, Lyon, Alder, '2026-03-01 09:00:00']
      - [1, B, c, 1, null, Pau, Ash, '2026-03-01 10:00:00']
      - [1, c, c, 2, null, (same), Birch, '2026-03-01 09:00:00']
      - [1, d, u, 3, 2, Metz, Birch, '2026-03-02 09:00:00']
      - [1, e, u, 4, 3, Metz, Birch, '2026-03-03 09:00:00']
      - [2, a, before, 1, null, Elsewhere, null, '2026-03-04 09:00:00']
      - [2, a, d, 1, null, null, null, '2026-03-04 09:00:00']
      - [2, b, gone, 9, null, null, null, '2026-03-04 09:00:00']
  - at: 2026-03-09
    rows:
      - [1, a, c, 1, null, Lyon, Alder, '2026-03-01 09:00:00']
      - [2, a, d, 1, null, null, null, '2026-03-04 09:00:00']
      - [2, a, c, 1, null, Nice, (same), '2026-03-04 09:00:00']
      - [2, a, c, 9, null, Caen, Cedar, '2026-03-04 08:00:00']
      - [3, a, D, 4, null, (same), Beech, '2026-03-02 09:00:00']
    counts: {versioned: 1, overwritten: 1, skipped: 2}
expect:
  columns: [id, person_key, city, name, valid_from, valid_to]
  rows:
    - [1, 1, Lyon, Alder, 2026-03-01, 2026-03-03]
    - [1, 1, Nice, Alder, 2026-03-04, 9999-12-31]
    - [2, 2, None, Birch, 2026-03-01, 2026-03-01]
    - [3, 2, Metz, Birch, 2026-03-02, 2026-03-02]
    - [4, 2, Metz, Beech, 2026-03-03, 9999-12-31]
